// Remote stores of 1 to 16 bytes change just their own bytes.
//
// RULE: dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned words[12];

  poison(words, 12);
  cluster_sync();
  unsigned remote = map_shared(words, next_rank()).address;
  asm volatile("st.shared::cluster.u8 [%0+1], 0x11;"
               "st.shared::cluster.u16 [%0+6], 0x2233;"
               "st.shared::cluster.u64 [%0+8], 0x4455667788990011;"
               "st.shared::cluster.v4.u32 [%0+16], {101, 102, 103, 104};"
               :
               : "r"(remote)
               : "memory");
  cluster_sync();

  CHECK_EQ(words[0], (poison_word & 0xffff00ff) | 0x1100);
  CHECK_EQ(words[1], (poison_word & 0x0000ffff) | 0x22330000);
  CHECK_EQ(words[2], 0x88990011);
  CHECK_EQ(words[3], 0x44556677);
  for (unsigned i = 4; i < 12; i++)
    CHECK_EQ(words[i], i < 8 ? 97 + i : poison_word);
}
