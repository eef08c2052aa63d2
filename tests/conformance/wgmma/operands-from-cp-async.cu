// An operand that cp.async brings is ready after its wait and a barrier, and not before.
//
// RULE: wgmma.result, tma.no-touch-in-flight
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D WAIT_FIRST=1
// RUN: %launch %s --block 128 -D WAIT_FIRST=0 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(plain_operand<16> *in) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  left.fill(a);
  in->fill(b);
  publish_operands();

  cp_async<4>(right.words[0][0][0] + thread_rank(), in->words[0][0][0] + thread_rank());
  if (WAIT_FIRST)
    cp_async_wait_all();
  publish_operands();
  cp_async_wait_all();

  float d[8] = {};
  // CHECK: operands-from-cp-async.cu:[[@LINE+1]]: undefined
  WGMMA_BATCH(d, wgmma_f16(d, left.descriptor(), right.descriptor()));
  CHECK_PRODUCT(d, a, b, 16);
}
