// Every lane must run an ldmatrix, also those whose address it does not use.
//
// RULE: matrix.whole-warp
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D LANES=32
// RUN: %launch %s --block 32 -D LANES=8 --unbounded --expect undefined:matrix.whole-warp \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned words[32];
  block_fill_pattern(words, 32);
  __syncwarp();

  if (lane_id() < LANES) {
    unsigned word, row = shared_address(&words[lane_id() % 8 * 4]);
    // CHECK: ldmatrix-whole-warp.cu:[[@LINE+1]]: undefined
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(word) : "r"(row));
    CHECK_EQ(word, pattern(lane_id()));
  }
}
