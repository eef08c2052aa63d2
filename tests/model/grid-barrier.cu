// CTAs that wait for each other all get to run, however many there are, and a grid barrier made of
// fences and an atomic needs both fences.
//
// RUN: %launch %s --grid 40 --block 256 -D BEFORE=1 -D AFTER=1 --replay plain
// RUN: %launch %s --grid 3 --block 32 -D BEFORE=1 -D AFTER=1
// RUN: %launch %s --grid 3 --block 32 -D BEFORE=0 -D AFTER=1 --expect race
// RUN: %launch %s --grid 3 --block 32 -D BEFORE=1 -D AFTER=0 --expect race

extern "C" __global__ void test(unsigned *out) {
  out[1 + blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x + 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    if (BEFORE)
      __threadfence();
    atomicAdd(out, 1);
    while (*(volatile unsigned *)out != gridDim.x) {
    }
    if (AFTER)
      __threadfence();
  }
  __syncthreads();
  unsigned next = (blockIdx.x + 1) % gridDim.x;
  if (out[1 + next * blockDim.x + threadIdx.x] != next + 1)
    __trap();
}
