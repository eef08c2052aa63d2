// A store can release and a load can acquire, and the assembler refuses the reverse.
//
// RULE: memory.release-acquire
// REQUIRES: sm_80+
// DEFINE: %{rejected} = --expect rejected 2>&1 | FileCheck %s --check-prefix
// RUN: %launch %s --grid 2 -D STORE=release -D LOAD=acquire
// RUN: %launch %s --grid 2 -D STORE=acquire -D LOAD=acquire %{rejected} STORE
// RUN: %launch %s --grid 2 -D STORE=release -D LOAD=release %{rejected} LOAD
// STORE: Illegal modifier '.acquire' for instruction 'st'
// LOAD: Illegal modifier '.release' for instruction 'ld'

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *flag = &out[0], *data = &out[32];
  if (blockIdx.x == 0) {
    *data = pattern(0);
    store<scope::gpu, order::STORE>(flag, 1);
  } else {
    WAIT_UNTIL(load<scope::gpu, order::LOAD>(flag) == 1);
    CHECK_EQ(*data, pattern(0));
  }
}
