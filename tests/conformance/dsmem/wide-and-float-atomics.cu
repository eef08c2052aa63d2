// Remote atomics on floats and 64-bit words lose no update either, while the owner adds its own.
//
// RULE: dsmem.mapa, memory.atomicity
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3 --block 4

#include "gpusem.cuh"

#define RED "red.relaxed.cluster.shared::cluster"

extern "C" __global__ void test(unsigned *out) {
  __shared__ float single;
  __shared__ double precise;
  __shared__ unsigned long long wide;
  __shared__ long long lowest;
  unsigned self = cluster_rank() * blockDim.x + threadIdx.x;

  if (self == 0) {
    single = 0.25f;
    precise = 1e15;
    wide = 0;
    lowest = 1;
  }
  cluster_sync();

  // Every partial sum is exact, so the order does not matter.
  asm volatile(RED ".add.f32 [%0], %1;" ::"r"(map_shared(&single, 0).address), "f"(float(1 << self))
               : "memory");
  asm volatile(RED ".add.f64 [%0], %1;" ::"r"(map_shared(&precise, 0).address), "d"(0.5 * self)
               : "memory");
  asm volatile(RED ".add.u64 [%0], %1;" ::"r"(map_shared(&wide, 0).address), "l"(0xffffffffull)
               : "memory");
  asm volatile(RED ".min.s64 [%0], %1;" ::"r"(map_shared(&lowest, 0).address),
               "l"((4ll - self) * 0x100000000ll)
               : "memory");
  cluster_sync();

  if (self == 0) {
    CHECK_EQ(single, 4095.25f);
    CHECK_EQ(precise, 1e15 + 33);
    CHECK_EQ(wide, 12 * 0xffffffffull);
    CHECK_EQ(lowest, -7 * 0x100000000ll);
  }
}
