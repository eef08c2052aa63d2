// cp reads through the async proxy too, so a scale written after the operands' fence needs another.
//
// RULE: tcgen05.smem-needs-proxy-fence, tcgen05.cp-rows
// REQUIRES: tcgen05
// RUN: %launch %s --block 32 -D FENCE=1
// RUN: %launch %s --block 32 -D FENCE=0 --expect undefined:tcgen05.smem-needs-proxy-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  operand_word(mma.left, lane_id(), 2) = pattern(lane_id());
  if (FENCE)
    fence_proxy_async_shared();
  tmem_sync();
  if (elect()) {
    // CHECK: cp-needs-proxy-fence.cu:[[@LINE+1]]: undefined
    TCGEN05_CP("1.32x128b.warpx4", base, tcgen05_descriptor(mma.left));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  unsigned seen = tmem_read(base + 2);
  tmem_release(base);
  CHECK_EQ(seen, pattern(lane_id()));
}
