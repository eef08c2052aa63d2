// The waits of cuda::barrier and cuda::atomic, with their back-off, are found stuck.
//
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D COUNT=64 -D VALUE=1
// RUN: %launch %s --block 64 -D COUNT=65 -D VALUE=1 --expect deadlock 2>&1 | FileCheck %s --check-prefix=BARRIER
// RUN: %launch %s --block 64 -D COUNT=64 -D VALUE=0 --expect deadlock 2>&1 | FileCheck %s --check-prefix=ATOMIC

#include <cuda/atomic>
#include <cuda/barrier>

#pragma nv_diag_suppress static_var_with_dynamic_init

extern "C" __global__ void test(unsigned *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0)
    init(&barrier, COUNT);
  __syncthreads();
  // BARRIER: spin-in-cccl.cu:[[@LINE+1]]: deadlock: {{.*}} (phase 0, pending count 1 of 65, tx-count 0)
  barrier.arrive_and_wait();

  cuda::atomic_ref<unsigned, cuda::thread_scope_device> flag(*out);
  if (threadIdx.x == 63)
    flag.store(VALUE);
  // ATOMIC: spin-in-cccl.cu:[[@LINE+1]]: deadlock: {{.*}} polls buffer 0+0
  flag.wait(0);
}
