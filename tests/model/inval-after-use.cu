// An inval must be ordered after every other thread's use of the barrier, in whatever order they ran.
//
// REQUIRES: sm_80+
// RULE: mbarrier.use-needs-live-object
// RUN: %launch %s --block 2 -D SYNC=1
// RUN: %launch %s --block 2 -D SYNC=0 --replay plain --expect undefined:mbarrier.use-needs-live-object 2>&1 | FileCheck %s
// CHECK: not ordered after its use by CTA (0,0,0) thread (0,0,0)

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  if (threadIdx.x == 0)
    mbarrier_init(&bar, 1);
  __syncthreads();
  if (threadIdx.x == 0)
    mbarrier_arrive(&bar);
  mbarrier_wait(&bar, 0);
  if (SYNC)
    __syncthreads();
  if (threadIdx.x == 1)
    mbarrier_inval(&bar);
}
