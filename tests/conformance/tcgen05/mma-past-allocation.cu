// All N columns of an accumulator must be allocated, not only the one that its address names.
//
// RULE: tmem.access-allocated, tcgen05.mma-descriptors
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D COLUMNS=64
// RUN: %launch %s --block 128 -D COLUMNS=32 --unbounded \
// RUN:   --expect undefined:tmem.access-allocated %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<128> both;
  __shared__ mbarrier done;
  const reference_matrix a{element::f16, 1};
  both.fill(a);
  if (thread_rank() == 0)
    mbarrier_init(&done, 1);
  fence_proxy_async();
  unsigned base = tmem_reserve(COLUMNS);
  if (block_leader()) {
    unsigned long long operand = tcgen05_descriptor(both);
    // CHECK: mma-past-allocation.cu:[[@LINE+1]]: undefined
    tcgen05_mma(base, operand, operand, instruction_descriptor(128, 48));
    tcgen05_commit(&done);
  }
  tcgen05_wait(&done, 0);
  float last = tmem_read_float(own_quarter(base) + 47);
  unsigned beyond = tmem_read(own_quarter(base) + 48);
  tmem_release(base, COLUMNS);
  CHECK_EQ(last, reference_element(a, a, own_lane(), 47, 16));
  CHECK_EQ(beyond, poison_word);
}
