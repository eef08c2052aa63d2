// A gather takes four rows of a tensor in any order, and a scatter puts them back anywhere. A row
// outside the tensor reads as zeros and is not written.
//
// REQUIRES: tcgen05
// DEFINE: %{map} = --arg buffer:2048,fill=iota,name=t --arg tensormap:buffer=t,type=u32,dims=64x8
// RUN: %launch %s %{map},box=32x1 -D LAST=8
// RUN: %launch %s %{map},box=32x1 -D LAST=-1 --expect undefined:tma.tensor-store-origin
// RUN: %launch %s %{map},box=32x4 -D LAST=8  --expect undefined:tma.tensor-map-valid

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(unsigned (*tensor)[64], const __grid_constant__ tensor_map map) {
  __shared__ alignas(128) unsigned tile[4][32];
  __shared__ mbarrier loaded;
  mbarrier_init(&loaded, 1);
  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  asm volatile("cp.async.bulk.tensor.2d.tile::gather4.shared::cta.global"
               ".mbarrier::complete_tx::bytes [%0], [%1, {4, 5, 9, 0, 5}], [%2];"
               :
               : "r"(shared_address(tile)), "l"(&map), "r"(shared_address(&loaded))
               : "memory");
  mbarrier_wait(&loaded, 0);
  CHECK_EQ(tile[0][0], 5 * 64 + 4);
  CHECK_EQ(tile[1][1], 0);
  CHECK_EQ(tile[2][2], 6);
  CHECK_EQ(tile[3][31], 5 * 64 + 35);

  asm volatile("cp.async.bulk.tensor.2d.tile::scatter4.global.shared::cta.bulk_group"
               " [%1, {32, 7, 1, 3, %2}], [%0];"
               :
               : "r"(shared_address(tile)), "l"(&map), "r"(LAST)
               : "memory");
  bulk_commit_group();
  bulk_wait_group<0>();
  CHECK_EQ(tensor[7][32], 5 * 64 + 4);
  CHECK_EQ(tensor[1][33], 0);
  CHECK_EQ(tensor[3][63], 35);
  CHECK_EQ(tensor[2][32], 2 * 64 + 32);
}
