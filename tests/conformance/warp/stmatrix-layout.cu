// stmatrix gathers each row from four lanes, or with .trans from eight, and movmatrix transposes
// a matrix without going through memory.
//
// RULE: matrix.fragments
// REQUIRES: sm_90+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned short plain[16][8], transposed[8][8];
  unsigned lane = lane_id(), first = 100 * (lane / 4) + lane % 4 * 2;
  unsigned pair = first | (first + 1) << 16, moved;

  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(pair));
  asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};"
               :
               : "r"(shared_address(plain[lane % 16])), "r"(pair), "r"(moved)
               : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%0], {%1};"
               :
               : "r"(shared_address(transposed[lane % 8])), "r"(pair)
               : "memory");
  __syncwarp();

  for (unsigned i = lane; i < 64; i += 32) {
    unsigned row = i / 8, column = i % 8;
    CHECK_EQ(plain[row][column], 100 * row + column);
    CHECK_EQ(plain[8 + row][column], 100 * column + row);
    CHECK_EQ(transposed[row][column], 100 * column + row);
  }
}
