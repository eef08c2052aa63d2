// alloc stores one word, an address in lane 0, and takes its destination as a generic address too.
//
// RULE: tmem.alloc-result
// REQUIRES: tmem
// RUN: %launch %s --block 32

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned words[4];
  block_poison(words, 4);
  __syncwarp();
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.b32 [%0], 32;" ::"l"(&words[1]) : "memory");
  tmem_sync();
  tmem_release(words[1]);

  CHECK_TRUE(words[1] <= 512 - 32);
  CHECK_EQ(words[0], poison_word);
  CHECK_EQ(words[2], poison_word);
  CHECK_EQ(words[3], poison_word);
}
