// The last word of a buffer may be read, and the word after it may not.
//
// RULE: memory.out-of-bounds
// REQUIRES: sm_80+
// DEFINE: %{read-word} = %launch %s --arg buffer:100,fill=iota
// RUN: %{read-word} --arg u32:24
// RUN: %{read-word} --arg u32:25 --unbounded --expect undefined:memory.out-of-bounds \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(const unsigned *words, unsigned index) {
  // CHECK: read-past-buffer.cu:[[@LINE+1]]: undefined
  unsigned read = words[index];
  CHECK_EQ(read, index);
}
