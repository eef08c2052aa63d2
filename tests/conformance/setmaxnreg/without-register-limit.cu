// In a kernel that states no register limit the assembler may drop setmaxnreg. Dropped or not, the
// values in the registers that a warp keeps are safe.
//
// RULE: setmaxnreg.may-be-ignored
// REQUIRES: setmaxnreg
// RUN: %launch %s --block 128 --arg buffer:2048,fill=iota

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void test(unsigned *words) {
  unsigned held[4];
  for (unsigned i = 0; i < 4; i++)
    held[i] = words[4 * thread_rank() + i];
  setmaxnreg_dec<24>();
  __syncthreads();
  for (unsigned i = 0; i < 4; i++)
    CHECK_EQ(held[i], 4 * thread_rank() + i);
}
