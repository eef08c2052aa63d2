// A ring can span two CTAs if each barrier lives with its waiter: "full" there and "empty" here.
//
// RULE: mbarrier.remote-signal, mbarrier.phase-rearms, mbarrier.parity-result
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned stages = 2, producer = 0, consumer = 1;
  __shared__ mbarrier full[stages], empty[stages];
  __shared__ unsigned ring[stages][4];
  unsigned self = threadIdx.x;

  if (self < stages) {
    poison(ring[self], 4);
    mbarrier_init(&full[self], 4);
    mbarrier_init(&empty[self], 4);
  }
  cluster_sync();

  for (unsigned item = 0; item < 7; item++) {
    unsigned stage = item % stages, lap = item / stages;
    if (cluster_rank() == producer) {
      if (lap > 0)
        mbarrier_wait_cluster(&empty[stage], (lap - 1) % 2);
      cluster_store(map_shared(&ring[stage][self], consumer), pattern(self, item));
      mbarrier_arrive(map_shared(&full[stage], consumer));
    } else {
      mbarrier_wait_cluster(&full[stage], lap % 2);
      CHECK_EQ(ring[stage][3 - self], pattern(3 - self, item));
      mbarrier_arrive(map_shared(&empty[stage], producer));
    }
  }
  cluster_sync();
}
