// Even reading a live barrier's word is invalid, whether by a load or by an atomic that adds 0.
//
// RULE: mbarrier.no-plain-access
// REQUIRES: sm_80+
// RUN: %launch %s -D READ=peek -D WORD=beside
// RUN: %launch %s -D READ=peek -D WORD=bar.word --expect undefined:mbarrier.no-plain-access
// RUN: %launch %s -D READ=add_zero -D WORD=beside
// RUN: %launch %s -D READ=add_zero -D WORD=bar.word --expect undefined:mbarrier.no-plain-access

#include "gpusem.cuh"

__device__ unsigned long long peek(volatile unsigned long long *word) {
  return *word;
}

__device__ unsigned long long add_zero(unsigned long long *word) {
  return atomicAdd(word, 0);
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  __shared__ unsigned long long beside;

  beside = pattern(0);
  mbarrier_init(&bar, 1);
  unsigned long long seen = READ(&WORD);
  mbarrier_wait_token(&bar, mbarrier_arrive(&bar));
  CHECK_EQ(seen, pattern(0));
}
