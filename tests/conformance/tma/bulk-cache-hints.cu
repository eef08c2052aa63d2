// An eviction policy on a bulk load, store or reduction changes nothing of what it moves.
//
// RULE: tma.load-credits-bytes, tma.bulk-wait-group, tma.reduce-elementwise
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:192,fill=iota

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *words) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[16];
  unsigned long long first, last;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(first));
  asm("createpolicy.fractional.L2::evict_last.b64 %0, 0.5;" : "=l"(last));
  poison(tile, 16);
  fence_proxy_async();
  mbarrier_init(&loaded, 1);

  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
               " [%0], [%1], 64, [%2], %3;"
               :
               : "r"(shared_address(tile)), "l"(global_address(&words[32])),
                 "r"(shared_address(&loaded)), "l"(first)
               : "memory");
  mbarrier_wait(&loaded, 0);
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group.L2::cache_hint [%0], [%1], 64, %2;"
               "cp.reduce.async.bulk.global.shared::cta.bulk_group.L2::cache_hint.add.u32"
               " [%0 + 64], [%1], 64, %2;"
               :
               : "l"(global_address(words)), "r"(shared_address(tile)), "l"(last)
               : "memory");
  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 16; i++) {
    CHECK_EQ(words[i], 32 + i);
    CHECK_EQ(words[16 + i], 48 + 2 * i);
  }
}
