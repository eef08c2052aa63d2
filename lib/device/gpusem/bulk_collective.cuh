// Bulk operations with many destinations or many sources: multicast and reductions.
#pragma once

#include "bulk.cuh"

// `to` and `bar` give the offsets to use in each CTA whose rank is in `ranks`.
__device__ __forceinline__ void bulk_load_multicast(void *to, const void *from, unsigned bytes,
                                                    mbarrier *bar, unsigned short ranks) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
               ".multicast::cluster [%0], [%1], %2, [%3], %4;"
               :
               : "r"(shared_address(to)), "l"(global_address(from)), "r"(bytes),
                 "r"(shared_address(bar)), "h"(ranks)
               : "memory");
}

// `operation` is a literal such as "add.u32".
#define bulk_reduce(operation, to, from, bytes)                                                    \
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." operation " [%0], [%1], %2;"  \
               :                                                                                   \
               : "l"(global_address(to)), "r"(shared_address(from)), "r"(unsigned(bytes))          \
               : "memory")

#define bulk_reduce_to_peer(operation, to, from, bytes, bar)                                       \
  asm volatile("cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"     \
               "." operation " [%0], [%1], %2, [%3];"                                              \
               :                                                                                   \
               : "r"((to).address), "r"(shared_address(from)), "r"(unsigned(bytes)),               \
                 "r"((bar).address)                                                                \
               : "memory")
