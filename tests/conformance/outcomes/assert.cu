// A failed assert is a failure, and its text reaches stderr.
//
// REQUIRES: sm_80+
// RUN: %launch %s --block 4 --arg u32:4
// RUN: %launch %s --block 4 --arg u32:3 --expect failure:CUDA_ERROR_ASSERT 2>&1 | FileCheck %s

extern "C" __global__ void test(unsigned limit) {
  // CHECK: assert.cu:[[@LINE+2]]: {{.*}}block: [0,0,0], thread: [3,0,0]
  // CHECK-SAME: Assertion `threadIdx.x < limit` failed
  assert(threadIdx.x < limit);
}
