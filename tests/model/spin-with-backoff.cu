// A wait whose poll count and clock readings only decide how long it sleeps is stuck all the same.
//
// RUN: %launch %s --block 64 -D VALUE=7
// RUN: %launch %s --block 64 -D VALUE=6 --expect deadlock 2>&1 | FileCheck %s

extern "C" __global__ void test(unsigned *out) {
  volatile unsigned *flag = out;
  if (threadIdx.x == 63) {
    *flag = VALUE;
    return;
  }
  long long start = clock64();
  unsigned polls = 0, nap = 8;
  // CHECK: spin-with-backoff.cu:[[@LINE+2]]: deadlock: CTA (0,0,0) thread (0,0,0) polls buffer 0+0, which stays 0x6
  // CHECK-NEXT: and so do 62 more, up to CTA (0,0,0) thread (62,0,0)
  while (*flag != 7) {
    if (++polls > 100000 || clock64() - start > 1000000)
      __nanosleep(nap = min(2 * nap, 4096));
  }
  out[1 + threadIdx.x] = polls != ~0u;
}
