// The compiler has every thread load a shared word that only some use. Only those can race.
//
// RUN: %launch %s --block 64 -D USERS=32
// RUN: %launch %s --block 64 -D USERS=33 --expect race

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned word;
  if (threadIdx.x == 0)
    word = out[100] + 1;
  __syncwarp();
  out[threadIdx.x] = threadIdx.x < USERS ? word : 0;
}
