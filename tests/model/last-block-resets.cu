// The last CTA to count itself may reset the counter with a plain store, since it has observed every
// other update. Any other CTA may not.
//
// RUN: %launch %s --grid 5 -D RESETTER=4
// RUN: %launch %s --grid 5 -D RESETTER=2 --expect race

extern "C" __global__ void test(unsigned *out) {
  if (atomicAdd(out, 1) == RESETTER)
    *out = 0;
}
