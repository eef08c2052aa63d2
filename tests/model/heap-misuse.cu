// A block from malloc may be used within its bounds until it is freed, once, after every use.
//
// RULE: memory.out-of-bounds
// RUN: %launch %s --block 2 --arg u32:0
// RUN: %launch %s --block 2 --arg u32:1 --expect undefined:memory.out-of-bounds 2>&1 | FileCheck %s --check-prefix=PAST
// RUN: %launch %s --block 2 --arg u32:2 --expect undefined:memory.out-of-bounds 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: %launch %s --block 2 --arg u32:3 --expect undefined:memory.out-of-bounds 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: %launch %s --block 2 --arg u32:4 --replay plain --expect race
// PAST: at offset 8 of a heap block, which has 8 bytes
// STALE: in a part of the heap that has been freed
// TWICE: is already free

enum Bug { NONE, OVERRUN, USE_AFTER_FREE, DOUBLE_FREE, UNORDERED_FREE };

extern "C" __global__ void test(Bug bug) {
  __shared__ volatile unsigned *blocks[2];
  blocks[threadIdx.x] = (unsigned *)malloc(8);
  __syncthreads();
  blocks[0][threadIdx.x + (bug == OVERRUN)] = 1;
  if (bug != UNORDERED_FREE)
    __syncthreads();
  else if (threadIdx.x == 0)
    return;
  free((void *)blocks[bug == DOUBLE_FREE ? 0 : 1 - threadIdx.x]);
  if (bug == USE_AFTER_FREE)
    blocks[1 - threadIdx.x][0] = 2;
}
