// The heap holds 8 MiB. Freed memory is handed out again, round a live block and with no race
// against its last user.
//
// RUN: %launch %s --kernel fill --replay plain
// RUN: %launch %s --kernel reuse --block 2 --replay plain

constexpr size_t MIB = 1 << 20;

__device__ void require(bool holds) {
  if (!holds)
    __trap();
}

extern "C" __global__ void fill(void *volatile *out) {
  out[0] = malloc(5 * MIB);
  out[1] = malloc(5 * MIB);
  require(out[0] && !out[1]);
  free(out[0]);
  free(out[1]);
  out[1] = malloc(5 * MIB);
  require(out[1]);
}

extern "C" __global__ void reuse(void *volatile *) {
  volatile unsigned *kept = new unsigned(7);
  for (unsigned i = 0; i < 40; i++) {
    volatile unsigned *block = (unsigned *)malloc(MIB);
    require(block);
    block[0] = i;
    free((void *)block);
  }
  require(*kept == 7);
  delete kept;
}
