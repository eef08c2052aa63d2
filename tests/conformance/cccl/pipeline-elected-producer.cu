// In a partitioned pipeline one elected producer runs ahead of its consumers, but never refills a
// stage that they have not released.
//
// RULE: cpasync.mbarrier-arrive, mbarrier.wait-acquires, elect.one-leader
// REQUIRES: sm_80+
// RUN: %launch %s --block 40 --arg buffer:800,fill=iota
// RUN: %launch %s --block 40 --arg buffer:800,fill=iota --arch sm_80 --build jit

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/pipeline>

extern "C" __global__ void test(const unsigned *in) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ alignas(16) unsigned stages[2 * 40];
  block_poison(stages, 2 * 40);
  bool produces = block_leader();
  auto pipe =
      cuda::make_pipeline(whole_block{}, &state,
                          produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);

  unsigned seen[5];
  for (unsigned tile = 0; tile < 5; tile++) {
    unsigned *stage = &stages[tile % 2 * 40];
    if (produces) {
      pipe.producer_acquire();
      cuda::memcpy_async(stage, &in[tile * 40], cuda::aligned_size_t<16>(160), pipe);
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
      seen[tile] = stage[thread_rank()];
      pipe.consumer_release();
    }
  }
  __syncthreads();
  pipe.quit();

  for (unsigned tile = 0; !produces && tile < 5; tile++)
    CHECK_EQ(seen[tile], tile * 40 + thread_rank());
}
