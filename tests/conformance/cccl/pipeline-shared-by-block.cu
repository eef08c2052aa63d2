// A block whose threads all produce and consume streams five tiles through two stages, and the
// last thread to quit is the one that tears the barriers down.
//
// RULE: cpasync.mbarrier-arrive, mbarrier.parity-result, mbarrier.inval-frees-word
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --arg buffer:1280,fill=iota --arg buffer:4
// RUN: %launch %s --block 64 --arg buffer:1280,fill=iota --arg buffer:4 --arch sm_80 --build jit

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/pipeline>

extern "C" __global__ void test(const unsigned *in, unsigned *teardowns) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ unsigned stages[2 * 64];
  block_poison(stages, 2 * 64);
  auto pipe = cuda::make_pipeline(whole_block{}, &state);

  unsigned seen[5];
  for (unsigned used = 0, fetched = 0; used < 5; used++) {
    for (; fetched < 5 && fetched < used + 2; fetched++) {
      pipe.producer_acquire();
      cuda::memcpy_async(whole_block{}, &stages[fetched % 2 * 64], &in[fetched * 64], 256, pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    seen[used] = stages[used % 2 * 64 + 63 - thread_rank()];
    pipe.consumer_release();
  }
  // quit() lets one lane speak for its warp, and does nothing to order the others before it.
  __syncthreads();
  if (pipe.quit())
    atomicAdd(teardowns, 1);
  __syncthreads();

  CHECK_EQ(*teardowns, 1);
  for (unsigned tile = 0; tile < 5; tile++)
    CHECK_EQ(seen[tile], tile * 64 + 63 - thread_rank());
}
