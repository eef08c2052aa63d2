// A paired dealloc may wait for the partner's, so the two must be on the same side of a cluster
// barrier.
// A GPU is free not to wait, so only the model runs the bad order.
//
// RULE: tcgen05.pair-dealloc-may-block
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 32 -D EARLY=0
// RUN: %if model %{ %launch %s --cluster 2 --block 32 -D EARLY=1 --unbounded --expect deadlock \
// RUN:   2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve<2>();
  tmem_write(base, pattern(lane_id(), cluster_rank()));
  unsigned seen = tmem_read(base);
  tmem_sync<2>();

  bool early = EARLY && cluster_rank() == 1;
  if (early)
    // CHECK: pair-dealloc-may-block.cu:[[@LINE+1]]: deadlock
    tmem_dealloc<2>(base, 32);
  cluster_sync();
  if (!early)
    tmem_dealloc<2>(base, 32);
  CHECK_EQ(seen, pattern(lane_id(), cluster_rank()));
}
