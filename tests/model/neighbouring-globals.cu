// An index just outside a global or constant array is found, though others are declared beside it.
//
// RULE: memory.out-of-bounds
// RUN: %launch %s -D SPACE=__device__ --arg buffer:4 --arg s32:7
// RUN: %launch %s -D SPACE=__device__ --arg buffer:4 --arg s32:8 --expect undefined:memory.out-of-bounds 2>&1 | FileCheck %s --check-prefix=PAST
// RUN: %launch %s -D SPACE=__constant__ --arg buffer:4 --arg s32:0
// RUN: %launch %s -D SPACE=__constant__ --arg buffer:4 --arg s32:-1 --expect undefined:memory.out-of-bounds 2>&1 | FileCheck %s --check-prefix=BEFORE
// PAST: at offset 32 of global variable middle, which has 32 bytes
// BEFORE: at offset -4 of const variable middle, which has 32 bytes

SPACE unsigned first[8] = {1}, middle[8] = {2}, last[8] = {3};

extern "C" __global__ void test(unsigned *out, int index) {
  *out = first[index & 7] + middle[index] + last[index & 7];
}
