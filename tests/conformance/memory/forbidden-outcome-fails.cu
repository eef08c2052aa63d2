// A flag released ahead of its data gives the forbidden outcome, which is counted and fails.
//
// The late store waits for the reader's answer, so every instance must miss it.
//
// RULE: memory.release-acquire
// REQUIRES: sm_80+
// DEFINE: %{shape} = %if gpu %{ --grid 48 --block 256 %} %else %{ --grid 2 %}
// RUN: %launch %s %{shape} -D DATA_FIRST=1
// RUN: %launch %s %{shape} -D DATA_FIRST=0 --expect failure 2>&1 >%t | FileCheck %s
// RUN: %if gpu || model %{ FileCheck %s --check-prefix COUNTS < %t %}

#include "gpusem/litmus.cuh"

LITMUS_OUTCOME(data);

LITMUS_THREAD(writer) {
  if (DATA_FIRST)
    *at.x = 1;
  store<scope::gpu, order::release>(at.y, 1);
  WAIT_UNTIL(load<scope::gpu, order::acquire>(at.z) == 1);
  if (!DATA_FIRST)
    *at.x = 1;
}

LITMUS_THREAD(reader) {
  WAIT_UNTIL(load<scope::gpu, order::acquire>(at.y) == 1);
  seen.data = *at.x;
  store<scope::gpu, order::release>(at.z, 1);
}

extern "C" __global__ void test(unsigned *out) {
  LITMUS_RUN(place::grid, writer, reader);
  // COUNTS: histogram: data = 0: [[#INSTANCES:]]
  // COUNTS-NEXT: histogram: forbidden [[#INSTANCES]] of [[#INSTANCES]]
  // CHECK: forbidden-outcome-fails.cu:[[@LINE+1]]: failure: {{.*}}instances with seen.data != 1
  FORBID(seen.data != 1);
}
