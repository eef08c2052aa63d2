// A product is ready when its commit arrives. A barrier after the mma, even with both fences, is
// too early.
//
// RULE: tcgen05.commit-then-read, tcgen05.async-unordered
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D WAIT_FIRST=1
// RUN: %launch %s --block 128 -D WAIT_FIRST=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    mma.issue(base);
    tcgen05_commit(&mma.done);
  }
  tmem_sync();
  if (WAIT_FIRST)
    tcgen05_wait(&mma.done, 0);
  // CHECK: result-needs-commit.cu:[[@LINE+1]]
  float seen = tmem_read_float(own_quarter(base));
  tcgen05_wait(&mma.done, 0);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(0));
}
