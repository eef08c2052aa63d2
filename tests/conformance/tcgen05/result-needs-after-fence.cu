// A relaxed wait for the commit is enough to load the product, but only with
// fence::after_thread_sync.
// The ptxv probes report right results without the fence.
//
// RULE: tcgen05.commit-then-read, tcgen05.after-fence-required
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D ORDER=relaxed -D FENCE=1
// RUN: %launch %s --block 128 -D ORDER=relaxed -D FENCE=0 \
// RUN:   --expect undefined:tcgen05.after-fence-required %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 128 -D ORDER=acquire -D FENCE=0 \
// RUN:   --expect undefined:tcgen05.after-fence-required %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    mma.issue(base);
    tcgen05_commit(&mma.done);
  }
  WAIT_UNTIL(mbarrier_test_wait<scope::cluster, order::ORDER>(&mma.done, 0));
  __syncwarp();
  if (FENCE)
    fence_after_thread_sync();
  // CHECK: result-needs-after-fence.cu:[[@LINE+1]]: undefined
  float seen = tmem_read_float(own_quarter(base) + 1);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(1));
}
