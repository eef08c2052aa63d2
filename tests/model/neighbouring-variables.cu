// An index just outside a shared array is found, though another array is declared beside it.
//
// RULE: memory.out-of-bounds
// RUN: %launch %s --arg buffer:4 --arg s32:7
// RUN: %launch %s --arg buffer:4 --arg s32:8 --expect undefined:memory.out-of-bounds 2>&1 | FileCheck %s
// CHECK: at offset 32 of shared variable first, which has 32 bytes

extern "C" __global__ void test(unsigned *out, int index) {
  __shared__ volatile unsigned first[8], second[8];
  first[index] = 1;
  second[index % 8] = 2;
  *out = first[index % 8] + second[index % 8];
}
