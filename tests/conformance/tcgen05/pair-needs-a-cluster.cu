// A kernel written for pairs has no partner when it is launched with one CTA to a cluster.
//
// RULE: tcgen05.pair-peer-participates
// REQUIRES: tcgen05
// RUN: %launch %s --grid 2 --block 32 --cluster 2
// RUN: %launch %s --grid 2 --block 32 --cluster 1 --unbounded \
// RUN:   --expect undefined:tcgen05.pair-peer-participates %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: pair-needs-a-cluster.cu:[[@LINE+1]]: undefined
  unsigned base = tmem_reserve<2>();
  tmem_write(base + 31, pattern(lane_id(), blockIdx.x));
  unsigned seen = tmem_read(base + 31);
  tmem_release<2>(base);
  CHECK_EQ(seen, pattern(lane_id(), blockIdx.x));
}
