// Operands written by ordinary stores need a proxy fence, which the tcgen05 fences do not replace.
//
// RULE: tcgen05.smem-needs-proxy-fence
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D FENCE=1
// RUN: %launch %s --block 128 -D FENCE=0 --expect undefined:tcgen05.smem-needs-proxy-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare_unfilled();
  mma.fill();
  if (FENCE)
    fence_proxy_async_shared();
  tmem_sync();
  if (block_leader()) {
    // CHECK: stores-need-proxy-fence.cu:[[@LINE+1]]: undefined
    mma.issue(base);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 12);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(12));
}
