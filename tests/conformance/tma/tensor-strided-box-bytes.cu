// A box with an element stride credits the bytes that it delivers, not those that it spans.
//
// RULE: tma.load-credits-bytes, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s -D EXPECTED_ROWS=2 \
// RUN:   --arg tensormap:type=u32,dims=4x8,box=4x4,element-strides=1x2,fill=iota
// RUN: %launch %s -D EXPECTED_ROWS=4 \
// RUN:   --arg tensormap:type=u32,dims=4x8,box=4x4,element-strides=1x2,fill=iota \
// RUN:   --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ alignas(128) unsigned tile[4][4];
  poison(tile[0], 16);
  fence_proxy_async();

  // CHECK: tensor-strided-box-bytes.cu:[[@LINE+1]]: deadlock
  tensor_load_and_wait(tile, EXPECTED_ROWS * sizeof tile[0], &map, 0, 1);
  CHECK_EQ(tile[1][0], 12);
  CHECK_EQ(tile[2][0], poison_word);
}
