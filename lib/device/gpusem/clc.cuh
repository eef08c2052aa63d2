// Cluster launch control: a request to cancel a cluster that has not started, and its answer.
#pragma once

#include "bulk.cuh"
#include "call_site.cuh"

struct alignas(16) clc_answer {
  unsigned long long low, high;
};

#define GPUSEM_TRY_CANCEL(multicast)                                                               \
  asm volatile(                                                                                    \
      "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes" multicast   \
      ".b128 [%0], [%1];" ::"r"(shared_address(to)),                                               \
      "r"(shared_address(bar))                                                                     \
      : "memory")

__device__ __forceinline__ void clc_try_cancel(clc_answer *to, mbarrier *bar, call_site = {}) {
  GPUSEM_TRY_CANCEL("");
}

__device__ __forceinline__ void clc_try_cancel_multicast(clc_answer *to, mbarrier *bar,
                                                         call_site = {}) {
  GPUSEM_TRY_CANCEL(".multicast::cluster::all");
}

__device__ __forceinline__ bool clc_is_canceled(clc_answer answer) {
  unsigned canceled;
  asm volatile("{ .reg .pred p; .reg .b128 answer; mov.b128 answer, {%1, %2}; "
               "clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 p, answer; "
               "selp.u32 %0, 1, 0, p; }"
               : "=r"(canceled)
               : "l"(answer.low), "l"(answer.high));
  return canceled != 0;
}

__device__ __forceinline__ uint3 clc_first_cta(clc_answer answer) {
  uint3 cta;
  asm volatile("{ .reg .b128 answer; mov.b128 answer, {%3, %4}; "
               "clusterlaunchcontrol.query_cancel.get_first_ctaid.v4.b32.b128 "
               "{%0, %1, %2, _}, answer; }"
               : "=r"(cta.x), "=r"(cta.y), "=r"(cta.z)
               : "l"(answer.low), "l"(answer.high));
  return cta;
}

// One thread's whole request, on a barrier that expects one arrival.
#define clc_ask(answer, bar, parity)                                                               \
  do {                                                                                             \
    fence_proxy_async();                                                                           \
    mbarrier_arrive_expect_tx(bar, sizeof(clc_answer));                                            \
    clc_try_cancel(answer, bar);                                                                   \
    mbarrier_wait_cluster(bar, parity);                                                            \
  } while (false)
