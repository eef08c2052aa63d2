// mmio stores to neighbouring words stay apart, and are not joined into one wide store.
//
// RULE: memory.mmio-always-performed
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_80 | FileCheck %s
// RUN: %{sass} sm_100a | FileCheck %s
// RUN: %{sass} sm_100a -D JOINED | not FileCheck %s

#include "Inputs/mmio.cuh"

__device__ __align__(16) unsigned words[4];

extern "C" __global__ void test(unsigned *out) {
#ifdef JOINED
  asm volatile(MMIO("st", "u64") " [%0], 0;" ::"l"(global_address(words)) : "memory");
  asm volatile(MMIO("st", "u64") " [%0+8], 0;" ::"l"(global_address(words)) : "memory");
#else
  // CHECK-COUNT-4: STG.E.MMIO.SYS
  for (unsigned i = 0; i < 4; i++)
    mmio_store(&words[i], pattern(i));
#endif
  for (unsigned i = 0; i < 4; i++)
    CHECK_EQ(mmio_load(&words[i]), pattern(i));
}
