// A matrix descriptor that was made for wgmma lacks a fixed bit, and is invalid here.
//
// RULE: tcgen05.descriptor-valid
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D PORTED=1
// RUN: %launch %s --block 128 -D PORTED=0 --unbounded --expect undefined:tcgen05.descriptor-valid \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    unsigned long long b = PORTED ? tcgen05_descriptor(mma.right) : mma.right.descriptor();
    // CHECK: descriptor-from-wgmma.cu:[[@LINE+1]]: undefined
    tcgen05_mma(base, tcgen05_descriptor(mma.left), b, instruction_descriptor(128, 16));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 10);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(10));
}
