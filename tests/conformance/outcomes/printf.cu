// Device printf reaches stdout, formatted, in the order in which one thread wrote it.
//
// REQUIRES: sm_80+
// RUN: %launch %s --arg u32:48879 | FileCheck %s --match-full-lines

extern "C" __global__ void test(unsigned value) {
  // CHECK: 48879 is 0x0000beef
  printf("%u is 0x%08x\n", value, value);
  // CHECK-NEXT: -48879000000 and 24439.50 as text
  printf("%lld and %.2f as %s\n", value * -1000000ll, value / 2.0, "text");
}
