// In the 8x8x4 product of doubles, each lane holds one element of A and of B, and two of the sum.
//
// RULE: matrix.fragments
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"
#include "gpusem/matrix.cuh"

extern "C" __global__ void test(unsigned *out) {
  const reference_matrix a{element::s8, 1}, b{element::s8, 2};
  constexpr double beyond_float = 1e15;
  unsigned lane = lane_id();
  double left = a.at(lane / 4, lane % 4), right = b.at(lane / 4, lane % 4), d[2];

  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
               : "=d"(d[0]), "=d"(d[1])
               : "d"(left), "d"(right), "d"(beyond_float), "d"(-beyond_float));
  CHECK_EQ(d[0], reference_product(a, b, 4, 0) + beyond_float);
  CHECK_EQ(d[1], reference_product(a, b, 4, 1) - beyond_float);
}
