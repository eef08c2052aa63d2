// Each read of one mmio address is a load of its own, as draining a queue through a register needs.
//
// RULE: memory.mmio-always-performed
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_90a | FileCheck %s
// RUN: %{sass} sm_120a | FileCheck %s
// RUN: %{sass} sm_120a -D ACCESS=weak | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[16] = 7;
  __syncthreads();
  unsigned sum = 0;
  // CHECK-COUNT-4: LDG.E{{.*}}+0x40]
  // CHECK-NOT: LDG.E{{.*}}+0x40]
  for (unsigned i = 0; i < 4; i++)
    sum += mmio_load(&out[16]);
  CHECK_EQ(sum, 28);
}
