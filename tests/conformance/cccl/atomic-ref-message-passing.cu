// An atomic_ref flag passes data between CTAs only with release and acquire, at device scope.
//
// RULE: memory.release-acquire, memory.scope-too-narrow
// REQUIRES: sm_80+
// RUN: %launch %s --grid 2 -D SCOPE=thread_scope_device -D ORDER=memory_order_release
// RUN: %launch %s --grid 2 -D SCOPE=thread_scope_device -D ORDER=memory_order_relaxed \
// RUN:   --expect race %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --grid 2 -D SCOPE=thread_scope_block -D ORDER=memory_order_release \
// RUN:   --expect race %if model %{ 2>&1 | FileCheck %s %}
// CHECK: {{: race}}

#include "gpusem.cuh"
#include <cuda/atomic>

extern "C" __global__ void test(unsigned *out) {
  unsigned &flag = out[0], &data = out[64];
  if (blockIdx.x == 0) {
    data = pattern(0);
    cuda::atomic_ref<unsigned, cuda::SCOPE>(flag).store(1, cuda::ORDER);
  } else {
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> ready(flag);
    WAIT_UNTIL(ready.load(cuda::memory_order_acquire) == 1);
    CHECK_EQ(data, pattern(0));
  }
}
