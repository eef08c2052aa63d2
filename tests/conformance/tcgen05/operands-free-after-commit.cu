// An mma's operands may be overwritten when its commit has arrived, and not when it has been
// issued.
//
// RULE: tcgen05.commit-covers-operands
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
  __syncthreads();
  if (WAIT_FIRST)
    mbarrier_wait(&mma.done, 0);
  // CHECK: operands-free-after-commit.cu:[[@LINE+1]]
  mma.fill(1);
  tcgen05_wait(&mma.done, 0);
  publish_operands();
  if (block_leader()) {
    mma.issue(base, true);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 1);
  float seen = tmem_read_float(own_quarter(base) + 8);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(8, 0) + mma.expected(8, 1));
}
