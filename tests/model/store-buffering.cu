// Dekker's entry test keeps two threads apart only with fence.sc at a scope that holds both.
//
// RUN: %launch %s --grid 2 -D 'FENCE="sc.gpu"'
// RUN: %launch %s --grid 2 -D 'FENCE="sc.cta"' --expect race
// RUN: %launch %s --grid 2 -D 'FENCE="acq_rel.gpu"' --expect race

extern "C" __global__ void test(unsigned *out) {
  volatile unsigned *wants = out;
  wants[blockIdx.x] = 1;
  asm volatile("fence." FENCE ";" ::: "memory");
  if (!wants[1 - blockIdx.x])
    out[2] = blockIdx.x + 1;
}
