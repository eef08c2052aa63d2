// Through a peer's barrier a commit publishes just the bytes that its mma read: 64 rows of a tile
// of 128.
//
// RULE: tcgen05.commit-covers-operands, tcgen05.commit-no-generic-release
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 32 -D ROW=63 -D RELEASE=0
// RUN: %launch %s --cluster 2 --block 32 -D ROW=64 -D RELEASE=0 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --cluster 2 --block 32 -D ROW=64 -D RELEASE=1

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare_unfilled(1 + RELEASE), seen = 0;
  cluster_sync();
  if (cluster_rank() == 0) {
    mma.fill();
    publish_operands();
    if (elect()) {
      mma.issue(base, false, instruction_descriptor(64, 16));
      tcgen05_commit(map_shared(&mma.done, 1));
      if (RELEASE)
        mbarrier_arrive(map_shared(&mma.done, 1));
    }
  } else {
    tcgen05_wait(&mma.done, 0);
    // CHECK: publishes-operands-remote.cu:[[@LINE+1]]
    seen = cluster_load(map_shared(&operand_word(mma.left, ROW, lane_id() % 8), 0));
  }
  tmem_sync<2>();
  tmem_release(base);
  if (cluster_rank() == 1)
    CHECK_EQ(seen, mma.a().packed(ROW, lane_id() % 8));
}
