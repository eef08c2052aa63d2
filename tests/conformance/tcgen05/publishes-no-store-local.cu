// A commit's arrival does not publish a shared-memory store that its issuer made beside the mma.
// An ordinary arrival on the same barrier does.
//
// RULE: tcgen05.commit-no-generic-release
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D RELEASE=1
// RUN: %launch %s --block 128 -D RELEASE=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ unsigned tile_number;
  block_poison(&tile_number, 1);
  unsigned base = mma.prepare(1 + RELEASE);
  if (thread_rank() == 0) {
    tile_number = pattern(1);
    mma.issue(base);
    tcgen05_commit(&mma.done);
    if (RELEASE)
      mbarrier_arrive(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  // CHECK: publishes-no-store-local.cu:[[@LINE+1]]
  unsigned seen = tile_number;
  float product = tmem_read_float(own_quarter(base));
  tmem_release(base);
  CHECK_EQ(product, mma.expected(0));
  CHECK_EQ(seen, pattern(1));
}
