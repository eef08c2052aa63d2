// The size of a bulk copy must be a multiple of 16 bytes.
//
// RULE: tma.bulk-size-multiple
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:256 --arg u32:48
// RUN: %launch %s --arg buffer:256 --arg u32:40 --expect undefined:tma.bulk-size-multiple \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out, unsigned bytes) {
  __shared__ alignas(16) unsigned tile[16];
  fill_pattern(tile, 16);
  fence_proxy_async();

  // CHECK: bulk-size-multiple.cu:[[@LINE+1]]: undefined: {{.*}}40 bytes
  bulk_store(out, tile, bytes);
  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 16; i++)
    CHECK_EQ(out[i], i < bytes / 4 ? pattern(i) : 0);
}
