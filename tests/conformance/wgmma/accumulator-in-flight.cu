// An accumulator may be read once its own group is awaited, while a later group is still running.
//
// RULE: wgmma.registers-in-flight, wgmma.wait-group
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D READ=older
// RUN: %launch %s --block 128 -D READ=newer --expect undefined:wgmma.registers-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(float *out) {
  __shared__ f16_operands operands;
  operands.fill_and_publish();

  float older[8] = {}, newer[8] = {};
  pin(older);
  pin(newer);
  wgmma_fence();
  operands.multiply(older);
  wgmma_commit_group();
  operands.multiply(newer);
  wgmma_commit_group();
  wgmma_wait_group<1>();
  pin(READ);
  // CHECK: accumulator-in-flight.cu:[[@LINE+1]]: undefined
  out[thread_rank()] = READ[3];
  wgmma_wait_group<0>();
  pin(newer);
  CHECK_EQ(out[thread_rank()], operands.product(3));
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(newer[i], operands.product(i));
}
