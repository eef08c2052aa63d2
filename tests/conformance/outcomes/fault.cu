// A fault is a failure that is named by its CUDA error, while the model names the broken rule.
//
// RULE: memory.natural-alignment
// REQUIRES: sm_80+
// DEFINE: %{read-at} = %launch %s --arg buffer:64,fill=iota
// RUN: %{read-at} --arg u32:12
// RUN: %{read-at} --arg u32:13 --expect \
// RUN:   %if gpu %{ failure:CUDA_ERROR_MISALIGNED_ADDRESS %} \
// RUN:   %else %{ undefined:memory.natural-alignment %}

#include "gpusem.cuh"

extern "C" __global__ void test(const char *buffer, unsigned offset) {
  CHECK_EQ(*reinterpret_cast<const unsigned *>(buffer + offset), 3);
}
