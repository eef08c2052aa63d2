// arrive(n) counts n times, also before sm_90, where the library must split it in two.
//
// RULE: mbarrier.arrive-decrements, mbarrier.phase-needs-zero-pending
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D UPDATE=32
// RUN: %launch %s --block 64 -D UPDATE=32 --arch sm_80 --build jit
// RUN: %launch %s --block 64 -D UPDATE=31 --arch sm_80 --build jit --expect deadlock 2>&1 \
// RUN:   | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

extern "C" __global__ void test(unsigned *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ unsigned words[64];
  if (block_leader())
    init(&bar, 64);
  block_poison(words, 64);
  __syncthreads();

  words[thread_rank()] = pattern(thread_rank());
  __syncwarp();
  if (lane_id() != 0)
    return;
  mbarrier_token token{bar.arrive(UPDATE)};
  // CHECK: barrier-arrive-for-warp.cu:[[@LINE+1]]: deadlock
  mbarrier_wait_token(native(bar), token);
  CHECK_EQ(words[63 - thread_rank()], pattern(63 - thread_rank()));
}
