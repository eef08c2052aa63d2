// ldmatrix takes each row's address from one lane, and deals the row out to four lanes, or with
// .trans to eight. Lanes beyond the last row give no address.
//
// RULE: matrix.fragments
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned short rows[32][8];
  unsigned lane = lane_id();
  // Rows lie in memory in another order than in the matrices.
  unsigned short *row = rows[lane * 7 % 32];
  for (unsigned column = 0; column < 8; column++)
    row[column] = 100 * lane + column;
  __syncwarp();

  unsigned plain[4], transposed[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(plain[0]), "=r"(plain[1]), "=r"(plain[2]), "=r"(plain[3])
               : "r"(shared_address(row))
               : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
               : "=r"(transposed[0]), "=r"(transposed[1])
               : "l"(lane < 16 ? row : rows[0])
               : "memory");

  for (unsigned matrix = 0; matrix < 4; matrix++) {
    unsigned first = 100 * (8 * matrix + lane / 4) + lane % 4 * 2;
    CHECK_EQ(plain[matrix], first | (first + 1) << 16);
  }
  for (unsigned matrix = 0; matrix < 2; matrix++) {
    unsigned first = 100 * (8 * matrix + lane % 4 * 2) + lane / 4;
    CHECK_EQ(transposed[matrix], first | (first + 100) << 16);
  }
}
