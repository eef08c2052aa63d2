extern "C" __global__ void test(unsigned *out) {
  *out = VALUE;
}
