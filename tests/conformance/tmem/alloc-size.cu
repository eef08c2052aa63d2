// A column count that is known only at run time must be a power of two from 32 to 512.
// Under -G, ptxas checks it with the guardrail allocation_granularity_invalid.
//
// RULE: tmem.alloc-size, tmem.alloc-result
// REQUIRES: tmem
// RUN: %launch %s --block 32 --arg u32:64
// RUN: %launch %s --block 32 --arg u32:16 --unbounded --expect undefined:tmem.alloc-size \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 32 --arg u32:96 --unbounded --expect undefined:tmem.alloc-size \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 32 --arg u32:1024 --unbounded --expect undefined:tmem.alloc-size \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned columns) {
  // CHECK: alloc-size.cu:[[@LINE+1]]: undefined
  unsigned base = tmem_reserve(columns);
  tmem_write(base + columns - 1, pattern(lane_id()));
  unsigned last = tmem_read(base + columns - 1);
  tmem_release(base, columns);
  CHECK_EQ(last, pattern(lane_id()));
}
