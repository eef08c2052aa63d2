// st.async takes generic addresses with offsets, and stores floats and pairs bit for bit.
//
// RULE: dsmem.st-async-signals
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2

#include "gpusem.cuh"

#define ST_ASYNC "st.async.weak.mbarrier::complete_tx::bytes"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ alignas(16) unsigned words[8];
  constexpr unsigned subnormal = 0x00000003, signalling_nan = 0x7f800123, minus_zero = 0x80000000;

  poison(words, 8);
  mbarrier_init(&received, 1);
  mbarrier_arrive_expect_tx(&received, 28);
  cluster_sync();

  unsigned *to = map_generic(words, next_rank());
  mbarrier *bar = map_generic(&received, next_rank());
  asm volatile(ST_ASYNC ".f32 [%0+4], %2, [%1];" ST_ASYNC ".v2.f32 [%0+8], {%3, %4}, [%1];"
               :
               : "l"(to), "l"(bar), "f"(__uint_as_float(subnormal)),
                 "f"(__uint_as_float(signalling_nan)), "f"(__uint_as_float(minus_zero))
               : "memory");
  asm volatile(ST_ASYNC ".v2.f64 [%0+16], {%2, %3}, [%1];"
               :
               : "l"(to), "l"(bar), "d"(0.1), "d"(-3.0)
               : "memory");

  mbarrier_wait_cluster(&received, 0);
  cluster_sync();
  CHECK_EQ(words[0], poison_word);
  CHECK_EQ(words[1], subnormal);
  CHECK_EQ(words[2], signalling_nan);
  CHECK_EQ(words[3], minus_zero);
  CHECK_EQ(__hiloint2double(words[5], words[4]), 0.1);
  CHECK_EQ(__hiloint2double(words[7], words[6]), -3.0);
}
