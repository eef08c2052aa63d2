// An arrival can't acquire, a wait can't release, and neither has a scope wider than the cluster.
//
// RULE: mbarrier.wait-acquires
// REQUIRES: sm_90+
// RUN: %launch %s -D SCOPE=cluster -D ARRIVE=release -D WAIT=acquire
// RUN: %launch %s -D SCOPE=gpu -D ARRIVE=release -D WAIT=acquire --expect rejected 2>&1 \
// RUN:   | FileCheck %s -DBAD=gpu -DIN=arrive
// RUN: %launch %s -D SCOPE=cluster -D ARRIVE=acquire -D WAIT=acquire --expect rejected 2>&1 \
// RUN:   | FileCheck %s -DBAD=acquire -DIN=arrive
// RUN: %launch %s -D SCOPE=cluster -D ARRIVE=release -D WAIT=release --expect rejected 2>&1 \
// RUN:   | FileCheck %s -DBAD=release -DIN=test_wait
// CHECK: Illegal modifier '.[[BAD]]' for instruction 'mbarrier.[[IN]]

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  CHECK_TRUE(!mbarrier_test_wait<scope::SCOPE, order::WAIT>(&bar, 0));
  mbarrier_arrive<scope::SCOPE, order::ARRIVE>(&bar);
  CHECK_TRUE(mbarrier_test_wait<scope::SCOPE, order::WAIT>(&bar, 0));
}
