// A shuffle from an absent lane is harmless until its result is used.
//
// RULE: warp.shfl-absent-source
// RUN: %launch %s --block 16 -D WIDTH=8
// RUN: %launch %s --block 16 -D WIDTH=16 --expect undefined:warp.shfl-absent-source 2>&1 | FileCheck %s

extern "C" __global__ void test(unsigned *out) {
  unsigned sum = threadIdx.x;
  for (unsigned distance = WIDTH; distance; distance /= 2)
    // CHECK: unused-shuffle.cu:[[@LINE+1]]: undefined: {{.*}} shuffles from a lane that
    sum += __shfl_down_sync(~0u, sum, distance);
  // CHECK-NEXT: the result is used by CTA (0,0,0) thread (0,0,0) at unused-shuffle.cu:[[@LINE+1]]
  if (threadIdx.x == 0 && sum != 120)
    __trap();
}
