// isspacep puts a peer's address in the cluster window alone, and the caller's own in both windows.
//
// RULE: dsmem.own-window, dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3

#include "gpusem.cuh"

enum window { none = 0, cta = 1, cluster = 2, global = 4 };

__device__ unsigned windows_of(const void *pointer) {
  unsigned in_cta, in_cluster, in_global;
  asm("{ .reg .pred p;"
      "isspacep.shared::cta p, %3; selp.u32 %0, 1, 0, p;"
      "isspacep.shared::cluster p, %3; selp.u32 %1, 2, 0, p;"
      "isspacep.global p, %3; selp.u32 %2, 4, 0, p; }"
      : "=r"(in_cta), "=r"(in_cluster), "=r"(in_global)
      : "l"(pointer));
  return in_cta | in_cluster | in_global;
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned word;

  cluster_sync();
  CHECK_EQ(windows_of(out), global);
  CHECK_EQ(windows_of(&word), cta | cluster);
  for (unsigned rank = 0; rank < cluster_size(); rank++)
    CHECK_EQ(windows_of(map_generic(&word, rank)),
             rank == cluster_rank() ? cta | cluster : cluster);
  cluster_sync();
}
