// Atomics on bytes, which the library builds from a compare-and-swap of the whole word, lose no
// update and carry nothing into the bytes beside them.
//
// RULE: memory.atomicity
// REQUIRES: sm_80+
// RUN: %launch %s --grid 2 --block 12 --arg buffer:4,fill=0xf0f8fcff --then check --grid 1 --block 1

#include "gpusem.cuh"
#include <cuda/atomic>

extern "C" __global__ void test(unsigned char *counters) {
  unsigned which = thread_rank() % 4;
  cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(counters[which])
      .fetch_add(which + 1, cuda::memory_order_relaxed);
}

extern "C" __global__ void check(const unsigned *word) {
  CHECK_EQ(*word, 0x080a0805);
}
