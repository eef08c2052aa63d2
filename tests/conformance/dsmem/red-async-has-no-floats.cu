// red.async adds signed integers, but has no floating-point form.
//
// RULE: dsmem.red-async-signals
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D TYPE=s32
// RUN: %launch %s --cluster 2 -D TYPE=f32 --expect rejected 2>&1 | FileCheck %s
// CHECK: Unexpected instruction types specified for 'red.async'

#include "gpusem.cuh"

#define QUOTE(type) #type
#define ADD(type) GPUSEM_RED_ASYNC ".add." QUOTE(type)

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier summed;
  __shared__ int sum;

  sum = 1000;
  mbarrier_init(&summed, 1);
  mbarrier_arrive_expect_tx(&summed, sizeof sum);
  cluster_sync();

  asm volatile("{ .reg .b32 term; mov.b32 term, %1; " ADD(TYPE) " [%0], term, [%2]; }"
               :
               : "r"(map_shared(&sum, next_rank()).address), "r"(-1234),
                 "r"(map_shared(&summed, next_rank()).address)
               : "memory");
  mbarrier_wait_cluster(&summed, 0);
  CHECK_EQ(sum, -234);
}
