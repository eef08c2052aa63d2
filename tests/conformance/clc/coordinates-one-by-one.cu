// The queries for x, y and z alone give what the query for all three does.
//
// RULE: clc.cancel-unique
// REQUIRES: clc
// RUN: %launch %s --grid 5,8,10 --smem 90000 --then verify

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

#define QUERY(axis, result)                                                                        \
  asm volatile("{ .reg .b128 answer; mov.b128 answer, {%1, %2}; "                                  \
               "clusterlaunchcontrol.query_cancel.get_first_ctaid::" axis                          \
               ".b32.b128 %0, answer; }"                                                           \
               : "=r"(result)                                                                      \
               : "l"(answer.low), "l"(answer.high))

__device__ unsigned &visits(unsigned *out, uint3 cta) {
  return out[cta.x + 5 * cta.y + 40 * cta.z];
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  mbarrier_init(&answered, 1);
  atomicAdd(&visits(out, blockIdx), 1);
  clc_ask(&answer, &answered, 0);
  if (!clc_is_canceled(answer))
    return;

  uint3 together = clc_first_cta(answer), alone;
  QUERY("x", alone.x);
  QUERY("y", alone.y);
  QUERY("z", alone.z);
  CHECK_EQ(alone.x, together.x);
  CHECK_EQ(alone.y, together.y);
  CHECK_EQ(alone.z, together.z);
  CHECK_TRUE(alone.x < 5 && alone.y < 8 && alone.z < 10);
  atomicAdd(&visits(out, alone), 1);
}

extern "C" __global__ void verify(unsigned *out) {
  CHECK_EQ(visits(out, blockIdx), 1);
}
