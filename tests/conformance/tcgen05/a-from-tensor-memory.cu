// A can come from tensor memory, two f16 to a cell, once the stores that wrote it are complete.
//
// RULE: tcgen05.mma-descriptors, tmem.wait-st, tcgen05.fence-pair-hands-over
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D WAIT=1
// RUN: %launch %s --block 128 -D WAIT=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  const reference_matrix a{element::f16, 9};
  unsigned base = mma.prepare();
  for (unsigned word = 0; word < 8; word++)
    tmem_store(own_quarter(base) + 16 + word, a.packed(own_lane(), word));
  if (WAIT)
    tmem_wait_store();
  tmem_sync();
  if (block_leader()) {
    // CHECK: a-from-tensor-memory.cu:[[@LINE+1]]
    tcgen05_mma_from_tmem(base, base + 16, tcgen05_descriptor(mma.right),
                          instruction_descriptor(128, 16));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 11);
  tmem_wait_store();
  tmem_release(base);
  CHECK_EQ(seen, reference_element(a, mma.b(), own_lane(), 11, 16));
}
