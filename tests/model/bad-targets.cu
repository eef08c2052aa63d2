// An indirect call must reach a function, and a barrier number in a register must exist.
//
// RULE: control.target-valid, barrier.id-in-register
// RUN: %launch %s --arg buffer:4 --arg u32:0 --arg u32:15
// RUN: %launch %s --arg buffer:4 --arg u32:2 --arg u32:15 --expect undefined:control.target-valid
// RUN: %launch %s --arg buffer:4 --arg u32:0 --arg u32:16 --expect undefined:barrier.id-in-register

__device__ __noinline__ unsigned twice(unsigned x) {
  return 2 * x;
}

__device__ __noinline__ unsigned square(unsigned x) {
  return x * x;
}

__device__ unsigned (*functions[3])(unsigned) = {twice, square, nullptr};

extern "C" __global__ void test(unsigned *out, unsigned function, unsigned barrier) {
  asm volatile("bar.sync %0;" ::"r"(barrier));
  if ((*out = functions[function](barrier)) != 30)
    __trap();
}
