// A second kernel sees what the first left in a buffer, and its checks decide the outcome too.
//
// REQUIRES: sm_80+
// DEFINE: %{first} = %launch %s --kernel produce --block 64 --arg buffer:256,fill=poison,name=data
// RUN: %{first} --arg u32:64 --then consume --arg @data
// RUN: %{first} --arg u32:63 --then consume --arg @data --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void produce(unsigned *data, unsigned count) {
  block_fill_pattern(data, count);
}

extern "C" __global__ void consume(const unsigned *data) {
  for (unsigned i = thread_rank(); i < 64; i += block_threads()) {
    // CHECK: second-kernel.cu:[[@LINE+1]]: failure: {{.*}} data[i] == pattern(i)
    CHECK_EQ(data[i], pattern(i));
  }
}
