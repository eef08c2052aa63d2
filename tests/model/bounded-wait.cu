// A wait that gives up, by polls or by the clock, gets to do so. It does not while the thread that
// it waits for is starved, busy or asleep.
//
// RUN: %launch %s --block 96 -D 'EXPIRED=polls>500000' -D VALUE=1
// RUN: %launch %s --block 96 -D 'EXPIRED=clock64()-start>2000000000' -D VALUE=1
// RUN: %launch %s --block 96 -D 'EXPIRED=polls>500000' -D VALUE=0 --expect failure 2>&1 | FileCheck %s
// RUN: %launch %s --block 96 -D 'EXPIRED=clock64()-start>2000000000' -D VALUE=0 --expect failure 2>&1 | FileCheck %s

extern "C" __global__ void test(unsigned *out) {
  volatile unsigned *flag = out;
  long long start = clock64();
  if (threadIdx.x == 95) {
    for (unsigned i = 0; i < 5000; i++)
      out[1] = 3 * out[1 + i % 2] + i;
    while (clock64() - start < 100000) {
    }
    *flag = VALUE;
    return;
  }
  for (unsigned polls = 0; !*flag; polls++)
    if (EXPIRED)
      // CHECK: bounded-wait.cu:[[@LINE+1]]: failure: {{.*}} executes trap
      __trap();
}
