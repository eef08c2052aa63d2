// A full and an empty barrier for each stage keep a producer from overtaking its consumers.
//
// RULE: mbarrier.phase-rearms, mbarrier.wait-acquires, mbarrier.parity-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D STAGES=1
// RUN: %launch %s --block 96 -D STAGES=3

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full[STAGES], empty[STAGES];
  __shared__ unsigned ring[STAGES][32];
  unsigned slot = threadIdx.x % 32;

  if (threadIdx.x < STAGES) {
    poison(ring[threadIdx.x], 32);
    mbarrier_init(&full[threadIdx.x], 32);
    mbarrier_init(&empty[threadIdx.x], blockDim.x - 32);
  }
  __syncthreads();

  for (unsigned item = 0; item < 10; item++) {
    unsigned stage = item % STAGES, lap = item / STAGES;
    if (warp_rank() == 0) {
      if (lap > 0)
        mbarrier_wait(&empty[stage], (lap - 1) % 2);
      ring[stage][slot] = pattern(slot, item);
      mbarrier_arrive(&full[stage]);
    } else {
      mbarrier_wait(&full[stage], lap % 2);
      CHECK_EQ(ring[stage][31 - slot], pattern(31 - slot, item));
      mbarrier_arrive(&empty[stage]);
    }
  }
}
