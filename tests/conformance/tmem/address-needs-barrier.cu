// alloc reports its address with a weak store, so other warps need a barrier before they read it.
// This is the bug of cutlass#2835.
//
// RULE: tmem.alloc-result
// REQUIRES: tmem
// RUN: %launch %s --block 64 -D BARRIER=1
// RUN: %launch %s --block 64 -D BARRIER=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slot;
  block_poison(&slot, 1);
  __syncthreads();
  if (warp_rank() == 0)
    tmem_alloc(&slot, 32);
  if (BARRIER)
    __syncthreads();
  __syncwarp();
  // CHECK: address-needs-barrier.cu:[[@LINE+1]]
  out[thread_rank()] = slot;

  // The early copy is only compared, so that a stale one does no harm.
  __syncthreads();
  tmem_release(slot);
  CHECK_EQ(out[thread_rank()], slot);
  CHECK_TRUE(slot < 512);
  out[thread_rank()] = 0;
}
