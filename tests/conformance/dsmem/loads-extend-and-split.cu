// Narrow remote loads extend by their type's sign, and wide ones return their elements in order.
//
// RULE: dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned words[4];
  unsigned peer = next_rank(), remote = map_shared(words, peer).address;
  int signed_byte, signed_half;
  unsigned byte, half;
  unsigned long long low, high;

  fill_pattern(words, 4, cluster_rank());
  words[0] = 0x8002f100 + 0x10100 * cluster_rank();
  cluster_sync();
  asm volatile("ld.shared::cluster.s8 %0, [%6+1];"
               "ld.shared::cluster.u8 %1, [%6+1];"
               "ld.shared::cluster.s16 %2, [%6+2];"
               "ld.shared::cluster.u16 %3, [%6+2];"
               "ld.shared::cluster.v2.u64 {%4, %5}, [%6];"
               : "=r"(signed_byte), "=r"(byte), "=r"(signed_half), "=r"(half), "=l"(low), "=l"(high)
               : "r"(remote)
               : "memory");
  cluster_sync();

  CHECK_EQ(signed_byte, -15 + int(peer));
  CHECK_EQ(byte, 0xf1 + peer);
  CHECK_EQ(signed_half, -32766 + int(peer));
  CHECK_EQ(half, 0x8002 + peer);
  CHECK_EQ(low >> 32, pattern(1, peer));
  CHECK_EQ(unsigned(high), pattern(2, peer));
  CHECK_EQ(high >> 32, pattern(3, peer));
}
