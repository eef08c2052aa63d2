// A kernel gets the dynamic shared memory that the launch asks for, also past the default 48 KiB.
//
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --smem 1024 -D BYTES=1024
// RUN: %launch %s --block 64 --smem 65536 -D BYTES=65536

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  extern __shared__ unsigned words[];
  constexpr unsigned count = BYTES / sizeof(unsigned);

  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  CHECK_EQ(bytes, BYTES);

  block_fill_pattern(words, count);
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
    CHECK_EQ(words[count - 1 - i], pattern(count - 1 - i));
}
