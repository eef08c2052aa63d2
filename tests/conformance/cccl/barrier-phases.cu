// Each arrive_and_wait of a cuda::barrier shows the stores of the round, whether the library polls
// with try_wait or, before sm_90, with test_wait.
//
// RULE: mbarrier.wait-acquires, mbarrier.phase-rearms
// REQUIRES: sm_80+
// RUN: %launch %s --block 48
// RUN: %launch %s --block 48 --arch sm_80 --build jit

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

extern "C" __global__ void test(unsigned *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ unsigned words[48];
  if (block_leader())
    init(&bar, 48);
  block_poison(words, 48);
  __syncthreads();

  unsigned value = pattern(thread_rank());
  for (unsigned round = 0; round < 3; round++) {
    words[thread_rank()] = value;
    bar.arrive_and_wait();
    value = words[(thread_rank() + 13) % 48];
    bar.arrive_and_wait();
  }
  CHECK_EQ(value, pattern((thread_rank() + 3 * 13) % 48));
}
