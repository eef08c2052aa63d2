// A computation that never ends is a timeout, not a deadlock, whether or not it changes memory.
//
// RUN: %launch %s --block 2 -D 'WORK=*word+=1' -D 'GO_ON=i<100' --steps 1000000
// RUN: %launch %s --block 2 -D 'WORK=*word+=1' -D GO_ON=true --steps 1000000 --expect timeout 2>&1 | FileCheck %s
// RUN: %launch %s --block 2 -D 'WORK=__nanosleep(i+*word)' -D GO_ON=true --expect timeout 2>&1 | FileCheck %s --check-prefix=IDLE
// CHECK: is still running after 250000 steps of its own
// IDLE: is in a loop that has no way out

extern "C" __global__ void test(unsigned *out) {
  volatile unsigned *word = out + threadIdx.x;
  for (unsigned i = 0; GO_ON; i++)
    WORK;
}
