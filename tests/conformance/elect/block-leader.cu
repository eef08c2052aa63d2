// A shuffled warp id and elect.sync give a block of any shape one leader, in its first warp.
//
// RULE: elect.one-leader, warp.shfl-result
// REQUIRES: sm_90+
// RUN: %launch %s --grid 2 --block 128
// RUN: %launch %s --grid 2 --block 8,12
// RUN: %launch %s --grid 2 --block 4,2,8
// Partial warps:
// RUN: %launch %s --grid 2 --block 1
// RUN: %launch %s --grid 2 --block 7
// RUN: %launch %s --grid 2 --block 33
// RUN: %launch %s --grid 2 --block 3,5
// RUN: %launch %s --grid 2 --block 5,3,3

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  bool leader = block_leader();
  if (leader)
    CHECK_EQ(warp_rank(), 0);
  CHECK_EQ(__syncthreads_count(leader), 1);
  CHECK_EQ(block_leader(), leader);
}
