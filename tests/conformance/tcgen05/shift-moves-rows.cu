// shift moves eight columns of a quarter by one lane, from a lane that is a multiple of 32.
// The PTX ISA does not say which way is down, so either will do.
//
// RULE: tcgen05.shift-rows, tcgen05.lane-alignment
// REQUIRES: tcgen05, sm_100a || sm_103a || sm_107a || sm_110a
// RUN: %launch %s --block 32 -D LANE=0
// RUN: %launch %s --block 32 -D LANE=16 --unbounded --expect undefined:tcgen05.lane-alignment \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier done;
  if (thread_rank() == 0)
    mbarrier_init(&done, 1);
  unsigned base = tmem_reserve(), row[9];
  for (unsigned column = 0; column < 9; column++)
    tmem_write(base + column, pattern(column, lane_id()));
  tmem_sync();
  if (elect()) {
    // CHECK: shift-moves-rows.cu:[[@LINE+1]]: undefined
    tcgen05_shift(at_lane(base, LANE));
    tcgen05_commit(&done);
  }
  tcgen05_wait(&done, 0);
  tmem_read(row, base);
  tmem_release(base);

  int step = __shfl_sync(all_lanes, row[0], 16) == pattern(0, 17) ? 1 : -1;
  if (lane_id() == 0)
    printf("observed: lane 16 gets lane %d\n", 16 + step);
  unsigned source = lane_id() + step;
  for (unsigned column = 0; column < 8; column++)
    CHECK_EQ(row[column], pattern(column, source < 32 ? source : lane_id()));
  CHECK_EQ(row[8], pattern(8, lane_id()));
}
