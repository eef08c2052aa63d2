// atom.inc hands out each ticket once and wraps to zero for the next kernel, as atom.add does not.
//
// RULE: memory.atomicity
// REQUIRES: sm_80+
// RUN: %launch %s --grid 4 --block 8 --then test -D WRAPS=1
// RUN: %launch %s --grid 4 --block 8 --then test -D WRAPS=0 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *counter = &out[0], *times_drawn = &out[32];
  unsigned tickets = gridDim.x * blockDim.x;

  unsigned ticket = WRAPS ? atomicInc(counter, tickets - 1) : atomicAdd(counter, 1);
  // CHECK: ticket-counter-wraps.cu:[[@LINE+1]]: failure: {{.*}}ticket < tickets
  CHECK_TRUE(ticket < tickets);
  // Each thread counts the kernels that it has run in. A repeated ticket would get ahead of that.
  unsigned *kernels_run = &out[1024 + blockIdx.x * blockDim.x + threadIdx.x];
  CHECK_EQ(atomicAdd(&times_drawn[ticket], 1), (*kernels_run)++);
}
