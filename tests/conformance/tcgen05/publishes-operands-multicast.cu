// A multicast commit publishes a bulk-loaded operand to every CTA that it signals, but not a second
// load that the mma never read.
//
// RULE: tcgen05.commit-covers-operands, tcgen05.commit-multicast
// RULE: tcgen05.commit-no-generic-release
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 4 --block 32 -D READ=mma.right -D RELEASE=0
// RUN: %launch %s --cluster 4 --block 32 -D READ=spare -D RELEASE=0 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --cluster 4 --block 32 -D READ=spare -D RELEASE=1

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ plain_operand<16> spare;
  __shared__ mbarrier loaded;
  const reference_matrix b{element::f16, 9};
  auto *source = reinterpret_cast<plain_operand<16> *>(out);
  if (cluster_rank() == 0)
    source->fill(b);
  block_poison(&operand_word(spare, 0, 0), sizeof spare / 4);
  if (thread_rank() == 0)
    mbarrier_init(&loaded, 1);
  unsigned base = mma.prepare(1 + RELEASE);
  cluster_sync();
  if (cluster_rank() == 0 && thread_rank() == 0) {
    mbarrier_arrive_expect_tx(&loaded, 2 * sizeof spare);
    bulk_load(&mma.right, source, sizeof spare, &loaded);
    bulk_load(&spare, source, sizeof spare, &loaded);
    mbarrier_wait(&loaded, 0);
    fence_after_thread_sync();
    mma.issue(base);
    tcgen05_commit_multicast(&mma.done, 0b1111);
    for (unsigned rank = 0; RELEASE && rank < 4; rank++)
      mbarrier_arrive(map_shared(&mma.done, rank));
  }
  tcgen05_wait(&mma.done, 0);
  // CHECK: publishes-operands-multicast.cu:[[@LINE+1]]
  unsigned seen = cluster_load(map_shared(&operand_word(READ, lane_id() / 2, 6), 0));
  tmem_sync<2>();
  tmem_release(base);
  CHECK_EQ(seen, b.packed(lane_id() / 2, 6));
}
