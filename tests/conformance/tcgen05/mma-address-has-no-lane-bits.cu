// An mma of 128 rows starts at lane 0 whichever warp issues it, unlike that warp's loads.
//
// RULE: tcgen05.lane-alignment
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D ADDRESS=base
// RUN: %launch %s --block 128 -D ADDRESS=mine --unbounded \
// RUN:   --expect undefined:tcgen05.lane-alignment %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare(), mine = own_quarter(base);
  if (warp_rank() == 1 && elect()) {
    // CHECK: mma-address-has-no-lane-bits.cu:[[@LINE+1]]: undefined
    mma.issue(ADDRESS);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(mine + 8);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(8));
}
