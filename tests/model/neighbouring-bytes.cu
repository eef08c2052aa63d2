// Races are judged byte by byte, and one between accesses of two sizes has a rule of its own.
//
// RULE: memory.mixed-size-race
// RUN: %launch %s --block 64 -D WORD=16
// RUN: %launch %s --block 64 -D WORD=15 --expect undefined:memory.mixed-size-race

extern "C" __global__ void test(unsigned *out) {
  reinterpret_cast<unsigned char *>(out)[threadIdx.x] = threadIdx.x + 1;
  if (threadIdx.x == 0)
    out[100] = out[WORD];
}
