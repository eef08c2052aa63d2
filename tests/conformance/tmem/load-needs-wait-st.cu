// A load sees the thread's own store only after wait::st, for which wait::ld is no substitute.
//
// RULE: tmem.wait-st, tcgen05.async-unordered
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D WAIT=tmem_wait_store
// RUN: %launch %s --block 32 -D WAIT=tmem_wait_load --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  tmem_store(base, pattern(lane_id(), 18));
  WAIT();
  // CHECK: load-needs-wait-st.cu:[[@LINE+1]]
  unsigned seen = tmem_read(base);
  tmem_wait_store();
  tmem_release(base);
  CHECK_EQ(seen, pattern(lane_id(), 18));
}
