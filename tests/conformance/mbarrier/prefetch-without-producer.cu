// With no producer warp, each thread's cp.async runs two stages ahead of what the block reads.
//
// RULE: mbarrier.phase-rearms, mbarrier.parity-result, cpasync.mbarrier-arrive
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --arg buffer:2048,fill=iota

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  constexpr unsigned stages = 3, items = 8, ahead = stages - 1;
  __shared__ mbarrier full[stages], empty[stages];
  __shared__ unsigned ring[stages][64];
  unsigned self = threadIdx.x, opposite = 63 - self;

  if (self < stages) {
    poison(ring[self], 64);
    mbarrier_init(&full[self], 64);
    mbarrier_init(&empty[self], 64);
  }
  __syncthreads();

  for (unsigned fetched = 0; fetched < items + ahead; fetched++) {
    if (fetched < items) {
      unsigned stage = fetched % stages, lap = fetched / stages;
      if (lap > 0)
        mbarrier_wait(&empty[stage], (lap - 1) % 2);
      cp_async<4>(&ring[stage][self], &in[64 * fetched + self]);
      cp_async_arrive_noinc(&full[stage]);
    }
    if (fetched >= ahead) {
      unsigned item = fetched - ahead, stage = item % stages;
      mbarrier_wait(&full[stage], item / stages % 2);
      CHECK_EQ(ring[stage][opposite], 64 * item + opposite);
      mbarrier_arrive(&empty[stage]);
    }
  }
}
