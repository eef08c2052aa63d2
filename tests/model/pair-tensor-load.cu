// With .cta_group::2, the tensor loads of both CTAs of a pair credit the even one's barrier, also when
// they are multicast. With .cta_group::1 the barrier must be the destination's.
//
// REQUIRES: tcgen05
// DEFINE: %{run} = %launch %s --cluster 4 --arg tensormap:type=u32,dims=4x4,box=4x1,fill=iota
// RUN: %{run} -D GROUP=2 -D MULTICAST=0
// RUN: %{run} -D GROUP=2 -D MULTICAST=1
// RUN: %{run} -D GROUP=1 -D MULTICAST=0 --expect undefined:tma.tensor-barrier-cta

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

#define LOAD(multicast, mask)                                                                      \
  asm volatile(                                                                                    \
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes" multicast      \
      ".cta_group::%4 [%0], [%1, {0, %2}], [%3]" mask ";"                                          \
      :                                                                                            \
      : "r"(shared_address(row)), "l"(&map), "r"(rank), "r"(map_shared(&full, rank & ~1).address), \
        "n"(GROUP), "h"(static_cast<unsigned short>(0b0101 << rank))                               \
      : "memory")

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ alignas(128) unsigned row[4];
  __shared__ mbarrier full;
  unsigned rank = cluster_rank();
  mbarrier_init(&full, 1);
  cluster_sync();
  if (!MULTICAST)
    LOAD("", "");
  else if (rank < 2)
    LOAD(".multicast::cluster", ", %5");
  if (rank % 2 == 0) {
    mbarrier_arrive_expect_tx(&full, 2 * sizeof row);
    mbarrier_wait(&full, 0);
  }
  cluster_sync();
  CHECK_EQ(row[1], 4 * (MULTICAST ? rank % 2 : rank) + 1);
}
