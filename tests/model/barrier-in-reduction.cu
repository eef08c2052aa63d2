// Lanes that branch round an aligned barrier in a loop are noticed, though they store nothing more.
// Lanes that return from the loop are not.
//
// RULE: barrier.aligned-divergence
// RUN: %launch %s --block 64 -D 'IDLE={}'
// RUN: %launch %s --block 64 -D IDLE=return
// RUN: %launch %s --block 64 -D IDLE=continue --expect undefined:barrier.aligned-divergence

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned sums[64];
  sums[threadIdx.x] = threadIdx.x;
  __syncthreads();
  for (unsigned half = 32; half; half /= 2) {
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
    else
      IDLE;
    __syncthreads();
  }
  if (threadIdx.x == 0)
    *out = sums[0];
}
