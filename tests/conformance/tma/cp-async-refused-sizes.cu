// cp.async has no 12-byte form, and with .cg none but the 16-byte one.
//
// RULE: cpasync.sizes
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:32,fill=iota -D CACHE=cg -D BYTES=16
// RUN: %launch %s --arg buffer:32,fill=iota -D CACHE=cg -D BYTES=8 --expect rejected 2>&1 \
// RUN:   | FileCheck %s
// RUN: %launch %s --arg buffer:32,fill=iota -D CACHE=ca -D BYTES=8
// RUN: %launch %s --arg buffer:32,fill=iota -D CACHE=ca -D BYTES=12 --expect rejected 2>&1 \
// RUN:   | FileCheck %s
// CHECK: 'cp.async': unexpected value '{{8|12}}'

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

#define QUOTED(word) #word
#define TEXT(macro) QUOTED(macro)

extern "C" __global__ void test(const unsigned *in) {
  __shared__ alignas(16) unsigned tile[4];
  poison(tile, 4);
  asm volatile("cp.async." TEXT(CACHE) ".shared.global [%0], [%1], %2;"
               :
               : "r"(shared_address(tile)), "l"(global_address(&in[4])), "n"(BYTES)
               : "memory");
  cp_async_wait_all();
  for (unsigned i = 0; i < 4; i++)
    CHECK_EQ(tile[i], i < BYTES / 4 ? 4 + i : poison_word);
}
