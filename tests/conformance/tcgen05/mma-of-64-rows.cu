// With M = 64 each quarter gets 16 rows, in its lower or its upper lanes and nowhere between.
// Under -G, ptxas checks it with the guardrail invalid_datapath_alignment.
//
// RULE: tcgen05.mma-descriptors, tcgen05.lane-alignment
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D LANE=0
// RUN: %launch %s --block 128 -D LANE=16
// RUN: %launch %s --block 128 -D LANE=8 --unbounded --expect undefined:tcgen05.lane-alignment \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    // CHECK: mma-of-64-rows.cu:[[@LINE+1]]: undefined
    mma.issue(at_lane(base, LANE), false, instruction_descriptor(64, 16));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  unsigned seen = tmem_read(own_quarter(base) + 7), row = lane_id() - LANE;
  tmem_release(base);
  if (row < 16)
    CHECK_EQ(__uint_as_float(seen),
             reference_element(mma.a(), mma.b(), 16 * warp_rank() + row, 7, 16));
  else
    CHECK_EQ(seen, poison_word);
}
