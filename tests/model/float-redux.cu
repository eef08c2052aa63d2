// redux.sync on f32 skips NaNs unless it has .NaN, puts -0 below +0, and may take magnitudes.
//
// REQUIRES: tcgen05
// RUN: %launch %s --block 32

#include "gpusem.cuh"

#define CHECK_REDUX(form, value, mask, expected)                                                   \
  do {                                                                                             \
    float result;                                                                                  \
    asm volatile("redux.sync." form ".f32 %0, %1, %2;" : "=f"(result) : "f"(value), "r"(mask));    \
    CHECK_EQ(__float_as_uint(result), expected);                                                   \
  } while (false)

extern "C" __global__ void test() {
  constexpr unsigned canonical_nan = 0x7fffffff;
  unsigned lane = thread_rank();
  float nan = __uint_as_float(0xffc00001), ramp = lane - 20.f, holed = lane ? ramp : nan;
  CHECK_REDUX("max", ramp, all_lanes, __float_as_uint(11));
  CHECK_REDUX("max.abs", ramp, all_lanes, __float_as_uint(20));
  CHECK_REDUX("min", holed, all_lanes, __float_as_uint(-19));
  CHECK_REDUX("min.NaN", holed, all_lanes, canonical_nan);
  CHECK_REDUX("max", nan, all_lanes, canonical_nan);
  CHECK_REDUX("min", lane == 7 ? -0.f : 0.f, all_lanes, 0x80000000);
  CHECK_REDUX("min.abs", ramp, 1u << lane, __float_as_uint(fabsf(ramp)));
}
