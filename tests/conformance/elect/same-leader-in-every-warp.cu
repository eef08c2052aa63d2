// The leader depends on the mask alone, so all warps of all CTAs elect the same lane.
//
// RULE: elect.repeatable
// REQUIRES: sm_90+
// RUN: %launch %s --grid 3 --block 96

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned mask = 0x0ff00ff0;
  unsigned *leaders = out, *finished = out + 1, warps = gridDim.x * blockDim.x / 32;

  if (mask >> lane_id() & 1 && elect(mask)) {
    atomicOr(leaders, 1u << lane_id());
    if (fetch_add<scope::gpu, order::acq_rel>(finished, 1) == warps - 1) {
      CHECK_EQ(*leaders, 1u << lane_id());
      *leaders = 0; // which lane it was is no part of the result
    }
  }
}
