// A commit to a peer's barrier publishes no store of its issuer, be it to the peer's shared memory
// or to its own.
// An arrival that releases to the cluster does.
//
// RULE: tcgen05.commit-no-generic-release
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 32 -D OWNER=1 -D RELEASE=1
// RUN: %launch %s --cluster 2 --block 32 -D OWNER=1 -D RELEASE=0 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --cluster 2 --block 32 -D OWNER=0 -D RELEASE=1
// RUN: %launch %s --cluster 2 --block 32 -D OWNER=0 -D RELEASE=0 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ unsigned note;
  block_poison(&note, 1);
  unsigned base = mma.prepare(1 + RELEASE), seen = 0;
  cluster_sync();
  if (cluster_rank() == 0 && thread_rank() == 0) {
    cluster_store(map_shared(&note, OWNER), pattern(2));
    mma.issue(base);
    tcgen05_commit(map_shared(&mma.done, 1));
    if (RELEASE)
      mbarrier_arrive(map_shared(&mma.done, 1));
  } else if (cluster_rank() == 1) {
    tcgen05_wait(&mma.done, 0);
    // CHECK: publishes-no-store-remote.cu:[[@LINE+1]]
    seen = cluster_load(map_shared(&note, OWNER));
  }
  tmem_sync<2>();
  float product = tmem_read_float(base);
  tmem_release(base);
  if (cluster_rank() == 0)
    CHECK_EQ(product, mma.expected(0));
  else
    CHECK_EQ(seen, pattern(2));
}
