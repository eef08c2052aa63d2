// A barrier's word can hold ordinary data after inval, and not before.
//
// RULE: mbarrier.inval-frees-word, mbarrier.no-plain-access
// REQUIRES: sm_80+
// RUN: %launch %s -D INVAL=1
// RUN: %launch %s -D INVAL=0 --expect undefined:mbarrier.no-plain-access

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  constexpr unsigned long long data = 0x0123456789abcdef;

  mbarrier_init(&bar, 1);
  mbarrier_wait_token(&bar, mbarrier_arrive(&bar));
  if (INVAL)
    mbarrier_inval(&bar);

  volatile unsigned long long &word = bar.word;
  word = data;
  CHECK_EQ(word, data);
}
