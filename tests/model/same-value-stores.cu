// Threads may store one value to a word together, and read it back. Different values race, and so
// does a store that only repeats what was there before.
//
// RUN: %launch %s --block 64 -D VALUE=5 -D AGAIN=0
// RUN: %launch %s --block 64 -D VALUE=1+threadIdx.x/32 -D AGAIN=0 --expect race 2>&1 | FileCheck %s
// RUN: %launch %s --block 64 -D VALUE=5 -D AGAIN=1 --expect race

extern "C" __global__ void test(unsigned *out) {
  // CHECK: same-value-stores.cu:[[@LINE+3]]: race: CTA (0,0,0) thread (32,0,0) writes buffer 0+0
  // CHECK-NEXT: unordered with a {{.*}} by CTA (0,0,0) thread (31,0,0) at same-value-stores.cu:
  // CHECK-NEXT: what would order them: a CTA barrier
  out[0] = VALUE;
  asm volatile("" ::: "memory");
  out[1 + threadIdx.x] = out[0];
  __syncthreads();
  out[100 + threadIdx.x] = out[0];
  if (AGAIN && threadIdx.x == 63)
    out[0] = VALUE;
}
