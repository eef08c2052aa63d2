// A block-wide cuda::pipeline raises no alarm, through to the inval in its destructor. Reading a
// stage before waiting for it does.
//
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --arg buffer:4096,fill=iota -D EARLY=0
// RUN: %launch %s --block 64 --arg buffer:4096,fill=iota -D EARLY=1 --expect undefined:tma.no-touch-in-flight

#include <cooperative_groups.h>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

extern "C" __global__ void test(const unsigned *in) {
  __shared__ alignas(16) unsigned tiles[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (unsigned round = 0; round < 4; round++) {
    unsigned *tile = tiles[round % 2], word = 0, index = 63 - threadIdx.x;
    pipeline.producer_acquire();
    cuda::memcpy_async(block, tile, in + 64 * round, cuda::aligned_size_t<16>(256), pipeline);
    pipeline.producer_commit();
    if (EARLY)
      word = tile[index];
    pipeline.consumer_wait();
    if ((word | tile[index]) != 64 * round + index)
      __trap();
    pipeline.consumer_release();
  }
}
