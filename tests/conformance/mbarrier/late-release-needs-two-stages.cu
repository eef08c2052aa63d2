// A consumer that keeps each stage until it has the next one starves a ring of a single stage.
//
// RULE: mbarrier.phase-needs-zero-pending, mbarrier.phase-rearms
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D STAGES=2
// RUN: %launch %s --block 64 -D STAGES=1 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full[STAGES], empty[STAGES];
  __shared__ unsigned ring[STAGES];

  if (threadIdx.x < STAGES) {
    poison(&ring[threadIdx.x]);
    mbarrier_init(&full[threadIdx.x], 1);
    mbarrier_init(&empty[threadIdx.x], 1);
  }
  __syncthreads();

  for (unsigned item = 0; item < 6; item++) {
    unsigned stage = item % STAGES, lap = item / STAGES;
    if (threadIdx.x == 0) {
      if (lap > 0) {
        // CHECK-DAG: late-release-needs-two-stages.cu:[[@LINE+1]]: deadlock: {{.*}} (0,0,0)
        mbarrier_wait(&empty[stage], (lap - 1) % 2);
      }
      ring[stage] = pattern(item);
      mbarrier_arrive(&full[stage]);
    } else if (threadIdx.x == 32) {
      // CHECK-DAG: late-release-needs-two-stages.cu:[[@LINE+1]]: deadlock: {{.*}} (32,0,0)
      mbarrier_wait(&full[stage], lap % 2);
      CHECK_EQ(ring[stage], pattern(item));
      if (item > 0) {
        unsigned previous = (item - 1) % STAGES;
        CHECK_EQ(ring[previous], pattern(item - 1));
        mbarrier_arrive(&empty[previous]);
      }
    }
  }
}
