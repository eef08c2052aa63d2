// With no count, a barrier holds the largest block until its slowest thread has written and come.
//
// RULE: barrier.sync-waits, barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 16,8,8

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[1024];
  unsigned self = thread_rank();

  poison(&words[self]);
  barrier_sync(0);
  if (self == 1023)
    __nanosleep(50000);
  words[self] = pattern(self, 1);
  out[self] = pattern(self, 2);
  barrier_sync(0);

  CHECK_EQ(words[1023], pattern(1023, 1));
  CHECK_EQ(words[1023 - self], pattern(1023 - self, 1));
  CHECK_EQ(out[1023 - self], pattern(1023 - self, 2));
}
