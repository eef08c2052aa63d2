// Before sm_90 the block's leader is its first thread, and the code holds no elect.sync.
//
// RULE: elect.target
// REQUIRES: sm_80+
// DEFINE: %{before-sm90} = %launch %s --arch sm_80 --build jit
// RUN: %{before-sm90} --block 128
// RUN: %{before-sm90} --block 8,12
// RUN: %{before-sm90} --block 5,3,3
// RUN: %{before-sm90} --block 7
// RUN: %compile %s --arch sm_80 --emit ptx \
// RUN:   | FileCheck %s --check-prefix SM80 --implicit-check-not elect.sync
// RUN: %compile %s --arch sm_90 --emit ptx | FileCheck %s --check-prefix SM90
// SM80: .target sm_80
// SM90-DAG: shfl.sync
// SM90-DAG: elect.sync

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  CHECK_EQ(block_leader(), thread_rank() == 0);
}
