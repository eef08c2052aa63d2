// A remote arrival at CTA scope hands back a buffer that was read. It does not publish a write.
//
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D 'USE=*out=word'
// RUN: %launch %s --cluster 2 -D 'USE=word=2' --expect race 2>&1 | FileCheck %s
// CHECK: what would order them: a stronger synchronisation

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier empty;
  __shared__ unsigned word;
  mbarrier_init(&empty, 1);
  word = 1;
  cluster_sync();
  if (cluster_rank() == 1) {
    USE;
    mbarrier_arrive<scope::cta>(map_shared(&empty, 0));
  } else {
    mbarrier_wait(&empty, 0);
    cluster_store(map_shared(&word, 1), 3);
  }
  cluster_sync();
}
