// Unlike wgmma, each lane that reaches an mma starts one of its own, unordered with the others.
//
// RULE: tcgen05.mma-single-thread
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D ISSUERS=1
// RUN: %launch %s --block 128 -D ISSUERS=2 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare(ISSUERS);
  tmem_write(own_quarter(base) + 3, __float_as_uint(500));
  tmem_sync();
  if (thread_rank() < ISSUERS) {
    // CHECK: mma-from-every-lane.cu:[[@LINE+1]]
    mma.issue(base, true);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 3);
  tmem_release(base);
  CHECK_EQ(seen, 500 + mma.expected(3));
}
