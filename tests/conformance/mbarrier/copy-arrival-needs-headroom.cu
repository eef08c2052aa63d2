// cp.async.mbarrier.arrive first adds one to the pending count, which must not be at its limit.
//
// RULE: mbarrier.count-range, cpasync.mbarrier-arrive
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:64,fill=iota --arg u32:1048574
// RUN: %launch %s --arg buffer:64,fill=iota --arg u32:1048575 \
// RUN:   --expect undefined:mbarrier.count-range

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in, unsigned count) {
  __shared__ mbarrier loaded;
  __shared__ unsigned word;

  poison(&word);
  mbarrier_init(&loaded, count);
  cp_async<4>(&word, &in[11]);
  cp_async_arrive(&loaded);
  mbarrier_arrive_no_complete(&loaded, count - 1);
  mbarrier_arrive(&loaded);
  mbarrier_wait(&loaded, 0);
  CHECK_EQ(word, 11);
}
