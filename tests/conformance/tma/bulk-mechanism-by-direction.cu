// A bulk load can't complete in a group, nor a bulk store on a barrier.
//
// RULE: tma.mechanism-by-direction
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:64,fill=iota
// RUN: %launch %s --arg buffer:64,fill=iota -D LOAD_IN_GROUP --expect rejected 2>&1 | FileCheck %s
// RUN: %launch %s --arg buffer:64,fill=iota -D STORE_ON_BARRIER --expect rejected 2>&1 \
// RUN:   | FileCheck %s
// CHECK: Illegal modifier '.{{bulk_group|mbarrier::complete_tx::bytes}}'

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *words) {
  __shared__ mbarrier bar;
  __shared__ alignas(16) unsigned tile[4];
  poison(tile, 4);
  fence_proxy_async();
  mbarrier_init(&bar, 1);
  mbarrier_arrive_expect_tx(&bar, 16);

#ifdef LOAD_IN_GROUP
  asm volatile("cp.async.bulk.shared::cluster.global.bulk_group [%0], [%1], 16;"
               :
               : "r"(shared_address(tile)), "l"(global_address(&words[8])));
#else
  bulk_load(tile, &words[8], 16, &bar);
#endif
  mbarrier_wait(&bar, 0);

#ifdef STORE_ON_BARRIER
  asm volatile("cp.async.bulk.global.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];"
               :
               : "l"(global_address(words)), "r"(shared_address(tile)), "r"(shared_address(&bar)));
#else
  bulk_store(words, tile, 16);
#endif
  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 4; i++)
    CHECK_EQ(words[i], 8 + i);
}
