// A bulk copy may end on the last byte of its source and of shared memory, but not run past either.
//
// RULE: tma.bulk-in-bounds
// REQUIRES: sm_90+
// RUN: %launch %s --smem 256 --arg buffer:256,fill=iota -D TO=0 -D FROM=0
// RUN: %launch %s --smem 256 --arg buffer:256,fill=iota -D TO=0 -D FROM=4 \
// RUN:   --expect undefined:tma.bulk-in-bounds %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --smem 256 --arg buffer:256,fill=iota -D TO=4 -D FROM=0 --unbounded \
// RUN:   --expect undefined:tma.bulk-in-bounds %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  extern __shared__ __align__(16) unsigned tile[];
  poison(tile, 64);
  fence_proxy_async();
  mbarrier_init(&loaded, 1);

  mbarrier_arrive_expect_tx(&loaded, 256);
  // CHECK: bulk-in-bounds.cu:[[@LINE+1]]: undefined
  bulk_load(&tile[TO], &in[FROM], 256, &loaded);
  mbarrier_wait(&loaded, 0);
  CHECK_EQ(tile[1 + TO], 1 + FROM);
  CHECK_EQ(tile[59 + TO], 59 + FROM);
}
