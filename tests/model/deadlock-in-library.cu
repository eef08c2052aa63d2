// A wait that lies deep in a library is reported with the calls that lead to it, and a plain one without.
//
// REQUIRES: sm_80+, !build-debug
// RUN: %launch %s --block 2 -D COUNT=2
// RUN: %launch %s --block 2 -D COUNT=3 --expect deadlock 2>&1 | FileCheck %s

#include <cuda/barrier>

extern "C" __global__ void test(volatile unsigned *out) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0)
    init(&barrier, COUNT - 1);
  __syncthreads();

  if (threadIdx.x == 0) {
    // CHECK: deadlock-in-library.cu:[[@LINE+1]]: deadlock: {{.*}} in {{.*}}, from {{.*}}barrier{{.*}}.h:
    barrier.arrive_and_wait();
    *out = 1;
  }
  // CHECK: deadlock-in-library.cu:[[@LINE+1]]: deadlock: {{.*}} stays 0x0{{$}}
  while (*out == 0) {
  }
}
