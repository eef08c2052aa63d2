// A box must start on a 16-byte boundary of the tensor, and land on a 128-byte one.
//
// RULE: tma.tensor-box-alignment
// REQUIRES: sm_90+
// RUN: %launch %s -D X=4 -D TO=32 --arg tensormap:type=u32,dims=16x4,box=4x2,fill=iota
// RUN: %launch %s -D X=2 -D TO=32 --arg tensormap:type=u32,dims=16x4,box=4x2,fill=iota \
// RUN:   --expect undefined:tma.tensor-box-alignment %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s -D X=4 -D TO=16 --arg tensormap:type=u32,dims=16x4,box=4x2,fill=iota \
// RUN:   --expect undefined:tma.tensor-box-alignment %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ alignas(128) unsigned buffer[64];
  poison(buffer, 64);
  fence_proxy_async();

  // CHECK: tensor-box-alignment.cu:[[@LINE+1]]: undefined
  tensor_load_and_wait(&buffer[TO], 32, &map, X, 1);
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(buffer[TO + i], (1 + i / 4) * 16 + X + i % 4);
}
