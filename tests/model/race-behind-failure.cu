// A check that fails because of a race is reported as that race, though the write comes later.
//
// RUN: %launch %s --block 64 -D SYNC=1
// RUN: %launch %s --block 64 -D SYNC=0 --replay plain --expect race

extern "C" __global__ void test(unsigned *out) {
  if (threadIdx.x == 63)
    *out = 1;
  if (SYNC)
    __syncthreads();
  if (threadIdx.x == 0 && *out != 1)
    __trap();
}
