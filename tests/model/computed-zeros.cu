// Two stores of a zero race if it is only zero because the input is.
//
// RUN: %launch %s --grid 2 -D VALUE=0
// RUN: %launch %s --grid 2 -D 'VALUE=out[1+blockIdx.x]' --expect race

extern "C" __global__ void test(unsigned *out) {
  out[0] = VALUE;
}
