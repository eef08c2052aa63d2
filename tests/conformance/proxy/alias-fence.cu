// A store reaches a load through another mapping of the same memory only across an alias fence,
// even within one thread. An ordinary fence won't do.
//
// RULE: proxy.alias-fence
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:64,fill=iota,name=b --arg alias:b -D ALIAS_FENCE=1
// RUN: %launch %s --arg buffer:64,fill=iota,name=b --arg alias:b -D ALIAS_FENCE=0 \
// RUN:   --expect race:proxy.alias-fence %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

__device__ __forceinline__ void order_mappings() {
  if (ALIAS_FENCE)
    asm volatile("fence.proxy.alias;" ::: "memory");
  else
    fence<scope::sys, order::sc>();
}

extern "C" __global__ void test(unsigned *words, unsigned *alias) {
  CHECK_TRUE(words != alias);
  // This load leaves a copy, in any cache that goes by virtual address, to go stale.
  CHECK_EQ(alias[5], 5);
  asm volatile("fence.proxy.alias;" ::: "memory");

  words[5] = pattern(0);
  order_mappings();
  // CHECK: alias-fence.cu:[[@LINE+1]]
  CHECK_EQ(alias[5], pattern(0));
}
