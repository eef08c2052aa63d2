// The result of a long search depends on each of its conditions, so equal results from different inputs race.
//
// DEFINE: %{run} = %launch %s --block 64
// RUN: %{run} -D OWN_INPUT_INDEX=-1 2>&1 | FileCheck %s
// RUN: %{run} -D OWN_INPUT_INDEX=1 --expect race
// RUN: %{run} -D OWN_INPUT_INDEX=150 --expect race
// CHECK: memory.same-value-stores

constexpr int INPUT_COUNT = 200;

// Threads read the same inputs, except for the one at OWN_INPUT_INDEX.
static __device__ __forceinline__ int find_nonzero(const unsigned *inputs) {
#pragma unroll
  for (int i = 0; i < INPUT_COUNT; i++)
    if (inputs[i == OWN_INPUT_INDEX ? INPUT_COUNT + threadIdx.x : i])
      return i;
  return -1;
}

extern "C" __global__ void test(unsigned *out) {
  out[0] = find_nonzero(out + 1);
}
