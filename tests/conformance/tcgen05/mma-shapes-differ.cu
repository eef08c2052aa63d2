// Two mma operations on one accumulator keep their order only if they have the same shape.
//
// RULE: tcgen05.pipelined-pairs, tcgen05.async-unordered
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D SECOND_N=32
// RUN: %launch %s --block 128 -D SECOND_N=16 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    unsigned long long both = tcgen05_descriptor(mma.left);
    tcgen05_mma(base, both, both, instruction_descriptor(128, 32));
    // CHECK: mma-shapes-differ.cu:[[@LINE+1]]
    tcgen05_mma(base, both, both, instruction_descriptor(128, SECOND_N), true);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 3);
  tmem_release(base);
  CHECK_EQ(seen, 2 * reference_element(mma.a(), mma.a(), own_lane(), 3, 16));
}
