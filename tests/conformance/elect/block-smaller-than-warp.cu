// A guard that counts only whole warps elects nobody in a block of 20 threads, so its store is
// silently left out. Going by the lanes that the warp really has cures it.
// Reported as tilelang#2562, where the count of 0 became a divisor.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 20 -D TRUE_MEMBERS=1
// RUN: %launch %s --block 32 -D TRUE_MEMBERS=0
// RUN: %launch %s --block 20 -D TRUE_MEMBERS=0 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[16];

  block_fill_pattern(tile, 16);
  fence_proxy_async();
  __syncthreads();

  if (TRUE_MEMBERS ? elect(warp_members()) : warp_rank() < block_threads() / 32 && elect()) {
    bulk_store(out, tile, sizeof tile);
    bulk_commit_group();
    bulk_wait_group();
  }
  __syncthreads();

  if (threadIdx.x == 0) {
    for (unsigned i = 0; i < 16; i++) {
      // CHECK: block-smaller-than-warp.cu:[[@LINE+2]]: failure: CTA (0,0,0) thread (0,0,0)
      // CHECK-SAME: actual 0 (0x0)
      CHECK_EQ(out[i], pattern(i));
    }
  }
}
