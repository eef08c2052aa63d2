// tcgen05 needs an `a` or `f` target of a line that has tensor memory, which sm_120 has not.
//
// RULE: tcgen05.target
// REQUIRES: tcgen05
// RUN: %launch %s --block 128
// RUN: %launch %s --block 128 --arch sm_100 --expect rejected 2>&1 | FileCheck %s
// RUN: %launch %s --block 128 --arch sm_120a --expect rejected 2>&1 | FileCheck %s
// RUN: %launch %s --block 128 --arch sm_90a --expect rejected 2>&1 | FileCheck %s
// CHECK: 'tcgen05.mma' not supported on .target 'sm_{{100|120a|90a}}'

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    mma.issue(base);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base));
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(0));
}
