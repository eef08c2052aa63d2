// A kernel whose mma is for one CTA can't commit it for a pair.
// This is the bug of tilelang#2287.
//
// RULE: tcgen05.one-cta-group
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 128 -D COMMIT_GROUP=1
// RUN: %launch %s --cluster 2 --block 128 -D COMMIT_GROUP=2 --expect rejected 2>&1 | FileCheck %s
// CHECK: uses single CTA(.cta_group::1) and CTA pair granularity(.cta_group::2)

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    mma.issue(base);
    tcgen05_commit<COMMIT_GROUP>(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 1);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(1));
}
