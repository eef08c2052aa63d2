// A full wait for a bulk store invalidates L1 before the result is loaded; the `.read` wait does
// not.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D WAIT=bulk_wait_group | FileCheck %s
// RUN: %{sass} sm_100a -D WAIT=bulk_wait_group | FileCheck %s
// RUN: %{sass} sm_100a -D WAIT=bulk_wait_group_read | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(128) unsigned tile[256];
  // CHECK: UBLKCP.G.S
  bulk_store(out, tile, sizeof tile);
  bulk_commit_group();
  // CHECK: DEPBAR.LE
  // CHECK: CCTL.IVALL
  WAIT();
  // CHECK: LDG
  out[256] = out[0];
}
