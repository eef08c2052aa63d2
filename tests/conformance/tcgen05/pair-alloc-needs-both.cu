// Unlike a paired mma, a paired alloc can't be left to the even CTA.
//
// RULE: tcgen05.pair-peer-participates
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 32 -D CTAS=2
// RUN: %launch %s --cluster 2 --block 32 -D CTAS=1 --unbounded \
// RUN:   --expect undefined:tcgen05.pair-peer-participates %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slot;
  cluster_sync();
  if (cluster_rank() >= CTAS)
    return;
  // CHECK: pair-alloc-needs-both.cu:[[@LINE+1]]: undefined
  tmem_alloc<2>(&slot, 32);
  tmem_sync<2>();
  tmem_write(slot, pattern(lane_id(), cluster_rank()));
  unsigned seen = tmem_read(slot);
  tmem_release<2>(slot);
  CHECK_EQ(seen, pattern(lane_id(), cluster_rank()));
}
