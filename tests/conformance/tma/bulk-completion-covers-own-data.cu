// A bulk load's signal vouches for its own bytes, not for what its issuer stored beforehand.
//
// RULE: tma.completion-covers-own-data-only
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 --arg buffer:64,fill=iota -D ARRIVER=0
// RUN: %launch %s --block 64 --arg buffer:64,fill=iota -D ARRIVER=32 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[16];
  __shared__ unsigned header;
  if (thread_rank() == 0) {
    poison(&header);
    mbarrier_init(&loaded, 1);
  }
  __syncthreads();

  if (thread_rank() == 0) {
    header = pattern(0);
    bulk_load(tile, in, sizeof tile, &loaded);
  }
  if (thread_rank() == ARRIVER)
    mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  if (thread_rank() == 32) {
    mbarrier_wait(&loaded, 0);
    CHECK_EQ(tile[15], 15);
    // CHECK: bulk-completion-covers-own-data.cu:[[@LINE+1]]
    CHECK_EQ(header, pattern(0));
  }
}
