// With assertions on, the library stops a byte count that the barrier could not hold.
//
// RULE: mbarrier.tx-range, mbarrier.arrive-expect-tx-order
// REQUIRES: sm_90+
// RUN: %launch %s --arg u32:0xfffff
// RUN: %launch %s --arg u32:0x100000 --expect failure:CUDA_ERROR_ASSERT 2>&1 | FileCheck %s
// CHECK: Assertion `Transaction count update cannot exceed 2^20 - 1.` failed

#define CCCL_ENABLE_ASSERTIONS
#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

extern "C" __global__ void test(unsigned bytes) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  init(&bar, 1);

  (void)cuda::device::barrier_arrive_tx(bar, 1, bytes);
  CHECK_TRUE(!mbarrier_test_wait(native(bar), 0));
  mbarrier_complete_tx(native(bar), bytes);
  mbarrier_wait(native(bar), 0);
}
