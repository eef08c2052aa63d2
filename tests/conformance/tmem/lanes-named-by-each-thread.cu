// The address names the warp's first lane, so a thread may not add its own lane number to it.
//
// RULE: tmem.ld-st-whole-warp
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D IN_STORE=0 -D IN_LOAD=0
// RUN: %launch %s --block 32 -D IN_STORE=1 -D IN_LOAD=0 --unbounded \
// RUN:   --expect undefined:tmem.ld-st-whole-warp \
// RUN:   %if model %{ 2>&1 | FileCheck %s --check-prefix=STORE %}
// RUN: %launch %s --block 32 -D IN_STORE=0 -D IN_LOAD=1 --unbounded \
// RUN:   --expect undefined:tmem.ld-st-whole-warp \
// RUN:   %if model %{ 2>&1 | FileCheck %s --check-prefix=LOAD %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  // STORE: lanes-named-by-each-thread.cu:[[@LINE+1]]: undefined
  tmem_write(at_lane(base, IN_STORE * lane_id()), pattern(lane_id(), 15));
  // LOAD: lanes-named-by-each-thread.cu:[[@LINE+1]]: undefined
  unsigned seen = tmem_read(at_lane(base, IN_LOAD * lane_id()));
  tmem_release(base);
  CHECK_EQ(seen, pattern(lane_id(), 15));
}
