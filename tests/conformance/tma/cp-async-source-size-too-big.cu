// A src-size may equal the size of the copy, but may not exceed it.
//
// RULE: cpasync.src-size-too-big
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:64,fill=iota --arg u32:8
// RUN: %launch %s --arg buffer:64,fill=iota --arg u32:12 \
// RUN:   --expect undefined:cpasync.src-size-too-big %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in, unsigned source_bytes) {
  __shared__ alignas(16) unsigned tile[4];
  poison(tile, 4);

  // CHECK: cp-async-source-size-too-big.cu:[[@LINE+1]]: undefined: {{.*}}src-size of 12
  cp_async<8>(tile, &in[4], source_bytes);
  cp_async_wait_all();
  CHECK_EQ(tile[1], 5);
  CHECK_EQ(tile[2], poison_word);
}
