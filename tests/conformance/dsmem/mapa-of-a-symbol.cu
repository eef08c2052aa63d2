// mapa and getctarank take a variable's name with an offset, and work on 64-bit shared addresses.
//
// RULE: dsmem.mapa, dsmem.getctarank
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *table, narrow, home, rank, word;
  unsigned long long wide;

  // Declared in PTX, because the compiler renames its own variables.
  asm volatile(".shared .align 4 .b32 table[8]; cvta.shared.u64 %0, table;" : "=l"(table));
  fill_pattern(table, 8, cluster_rank());
  cluster_sync();

  asm volatile("getctarank.shared::cluster.u32 %0, table+12;" : "=r"(home));
  CHECK_EQ(home, cluster_rank());

  asm volatile("mapa.shared::cluster.u32 %0, table+20, 2;" : "=r"(narrow));
  CHECK_EQ(cluster_load({narrow}), pattern(5, 2));

  asm volatile("mapa.shared::cluster.u64 %0, table, %1;" : "=l"(wide) : "r"(next_rank()));
  asm volatile("getctarank.shared::cluster.u64 %0, %1;" : "=r"(rank) : "l"(wide));
  asm volatile("ld.shared::cluster.u32 %0, [%1+28];" : "=r"(word) : "l"(wide) : "memory");
  CHECK_EQ(rank, next_rank());
  CHECK_EQ(word, pattern(7, next_rank()));
  cluster_sync();
}
