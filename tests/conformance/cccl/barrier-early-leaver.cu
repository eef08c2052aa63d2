// A thread that leaves a cuda::barrier for good must call arrive_and_drop: unlike __syncthreads,
// the barrier does not notice an exit.
//
// RULE: mbarrier.drop-is-permanent
// REQUIRES: sm_80+
// RUN: %launch %s --block 2 -D LEAVE=arrive_and_drop
// RUN: %launch %s --block 2 -D LEAVE=arrive --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

extern "C" __global__ void test(unsigned *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (block_leader())
    init(&bar, 2);
  __syncthreads();

  if (thread_rank() == 1) {
    out[0] = pattern(0);
    (void)bar.LEAVE();
    return;
  }
  for (unsigned phase = 0; phase < 3; phase++) {
    (void)bar.arrive();
    // CHECK: barrier-early-leaver.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait(native(bar), phase % 2);
    CHECK_EQ(out[0], pattern(0));
  }
}
