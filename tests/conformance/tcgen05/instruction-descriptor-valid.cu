// A shape that is not listed, or the sparsity bit on a dense mma, is invalid, and the assembler
// can't see it.
// Under -G, ptxas checks that bit with the guardrail sparse_mismatch_between_idesc_mod.
//
// RULE: tcgen05.descriptor-valid
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D M=128 -D FLAGS=0
// RUN: %launch %s --block 128 -D M=96 -D FLAGS=0 --unbounded \
// RUN:   --expect undefined:tcgen05.descriptor-valid %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 128 -D M=128 -D FLAGS=mma_sparse --unbounded \
// RUN:   --expect undefined:tcgen05.descriptor-valid %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    // CHECK: instruction-descriptor-valid.cu:[[@LINE+1]]: undefined
    mma.issue(base, false, instruction_descriptor(M, 16) | FLAGS);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 9);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(9));
}
