// An mmio access must be strong, of system scope, and not in shared memory.
//
// RULE: memory.mmio-form
// REQUIRES: sm_80+
// DEFINE: %{rejected} = --expect rejected 2>&1 | FileCheck %s --check-prefix
// RUN: %launch %s -D STORE=relaxed.sys -D LOAD=relaxed.sys
// RUN: %launch %s -D STORE=relaxed.gpu -D LOAD=relaxed.sys %{rejected} SCOPE
// RUN: %launch %s -D STORE=relaxed.sys.shared -D LOAD=relaxed.sys %{rejected} SPACE
// RUN: %launch %s -D STORE=relaxed.sys -D LOAD=weak %{rejected} ORDER
// SCOPE: '.mmio' cannot be combined with modifier '.gpu'
// SPACE: '.mmio' cannot be applied to '.shared' space
// ORDER: '.mmio' requires modifier '.relaxed{{( or .acquire)?}}'

#include "gpusem.cuh"

#define QUOTED(text) #text
#define MMIO(opcode, qualifiers) opcode ".mmio." QUOTED(qualifiers) ".u32"

extern "C" __global__ void test(unsigned *out) {
  unsigned seen;
  asm volatile(MMIO("st", STORE) " [%0], %1;" ::"l"(out), "r"(pattern(0)) : "memory");
  asm volatile(MMIO("ld", LOAD) " %0, [%1];" : "=r"(seen) : "l"(out) : "memory");
  CHECK_EQ(seen, pattern(0));
}
