// A cluster launch control request is one instruction on sm_120a and sm_121 too, and answers only
// its own CTA unless it is multicast.
//
// RULE: clc.response
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_100a -D MULTICAST=0 | FileCheck %s
// RUN: %{sass} sm_120a -D MULTICAST=0 | FileCheck %s
// RUN: %{sass} sm_121 -D MULTICAST=0 | FileCheck %s
// RUN: %{sass} sm_100a -D MULTICAST=1 | not FileCheck %s

#include "gpusem.cuh"

#if MULTICAST
#define AUDIENCE ".multicast::cluster::all"
#else
#define AUDIENCE ""
#endif

extern "C" __global__ void test(unsigned response, unsigned bar) {
  // CHECK: UGETNEXTWORKID.SELFCAST
  if (elect())
    asm volatile(
        "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes" AUDIENCE
        ".b128 [%0], [%1];"
        :
        : "r"(response), "r"(bar)
        : "memory");
}
