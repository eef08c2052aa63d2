// mma.sync adds the exact product to C for each input type, at the full depth and at half of it.
//
// RULE: matrix.fragments
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D A=f16 -D B=f16 -D SUM=f32 -D Sum=float -D K=16 -D HALF_K=8
// RUN: %launch %s --block 32 -D A=bf16 -D B=bf16 -D SUM=f32 -D Sum=float -D K=16 -D HALF_K=8
// RUN: %launch %s --block 32 -D A=tf32 -D B=tf32 -D SUM=f32 -D Sum=float -D K=8 -D HALF_K=4
// RUN: %launch %s --block 32 -D A=u8 -D B=s8 -D SUM=s32 -D Sum=int -D K=32 -D HALF_K=16
// RUN: %if sm_90+ %{ \
// RUN:   %launch %s --block 32 -D A=e4m3 -D B=e5m2 -D SUM=f32 -D Sum=float -D K=32 -D HALF_K=16 %}

#include "gpusem.cuh"
#include "gpusem/matrix.cuh"

#define QUOTE(k, sum, a, b) "mma.sync.aligned.m16n8k" #k ".row.col." #sum "." #a "." #b "." #sum
#define MMA(...) QUOTE(__VA_ARGS__)

extern "C" __global__ void test(unsigned *out) {
  const reference_matrix a{element::A, 1}, b{element::B, 2};
  unsigned left[4], lane = lane_id();
  a.load_fragment(left, 0);
  unsigned right[] = {b.packed(lane / 4, lane % 4), b.packed(lane / 4, 4 + lane % 4)};
  union {
    Sum value;
    unsigned bits;
  } d[4];
  for (int i = 0; i < 4; i++)
    d[i].value = 1000 * i;

  asm volatile(MMA(K, SUM, A, B) " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+r"(d[0].bits), "+r"(d[1].bits), "+r"(d[2].bits), "+r"(d[3].bits)
               : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]),
                 "r"(right[1]));
  asm volatile(MMA(HALF_K, SUM, A, B) " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
               : "+r"(d[0].bits), "+r"(d[1].bits), "+r"(d[2].bits), "+r"(d[3].bits)
               : "r"(left[0]), "r"(left[1]), "r"(right[0]));
  for (int i = 0; i < 4; i++)
    CHECK_EQ(d[i].value,
             1000 * i + reference_product(a, b, K, i) + reference_product(a, b, HALF_K, i));
}
