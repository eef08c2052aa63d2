// A split cuda::barrier publishes what comes before arrive(), and not what follows it.
//
// RULE: mbarrier.wait-acquires
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D STORE_FIRST=1
// RUN: %launch %s --block 64 -D STORE_FIRST=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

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

  if (STORE_FIRST)
    words[thread_rank()] = pattern(thread_rank());
  mbarrier_token token{bar.arrive()};
  if (!STORE_FIRST)
    // CHECK: barrier-store-after-arrive.cu:[[@LINE+1]]
    words[thread_rank()] = pattern(thread_rank());
  mbarrier_wait_token(native(bar), token);
  CHECK_EQ(words[63 - thread_rank()], pattern(63 - thread_rank()));
}
