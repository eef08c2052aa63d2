// A wait that counts its polls and scans many flags in an inner loop is found stuck.
//
// RUN: %launch %s --block 13 -D IDLE=0
// RUN: %launch %s --block 13 -D IDLE=9 --expect deadlock

extern "C" __global__ void test(unsigned *out) {
  volatile unsigned *flags = out;
  if (threadIdx.x != 0) {
    flags[threadIdx.x] = threadIdx.x != IDLE;
    return;
  }
  unsigned polls = 0;
  for (unsigned set = 0; set < blockDim.x - 1; polls++) {
    set = 0;
#pragma unroll 1
    for (unsigned i = 1; i < blockDim.x; i++)
      set += flags[i];
  }
  out[0] = polls != ~0u;
}
