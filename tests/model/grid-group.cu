// No launch is cooperative, so a grid group can number its threads but traps if it synchronises.
//
// RUN: %launch %s --grid 2 --block 32 -D SYNC=0
// RUN: %launch %s --grid 2 --block 32 -D SYNC=1 --expect failure 2>&1 | FileCheck %s

#include <cooperative_groups.h>

extern "C" __global__ void test(unsigned *out) {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  out[grid.thread_rank()] = threadIdx.x + 1;
  if (grid.is_valid())
    __trap();
  if (SYNC)
    // CHECK: grid-group.cu:[[@LINE+1]]: failure: {{.*}} executes trap
    grid.sync();
}
