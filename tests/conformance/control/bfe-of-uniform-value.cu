// `bfe` gives each lane the field at its own position, also of a word that all lanes share.
//
// With many live values, ptxas moves those that all lanes share to uniform registers. It takes the
// shifted word for one of them, so every lane gets the same field. The control has few values.
//
// XFAIL: gpu && sm_90 && !build-debug && assembler-le-13.5
// DEFINE: %{options} = --block 32 --arg buffer:128 --arg u32:0x76f0ac65 --arg u32:7
// RUN: %launch %s %{options} -D COUNT=4
// RUN: %launch %s %{options} -D COUNT=40

#include "gpusem.cuh"

extern "C" __global__ void test(volatile unsigned *out, unsigned word, unsigned factor) {
  unsigned values[COUNT], field, sum = 0;
  for (unsigned i = 0; i < COUNT; i++)
    asm volatile("mad.lo.u32 %0, %1, %2, %3;" : "=r"(values[i]) : "r"(word), "r"(factor), "r"(i));
  asm volatile("bfe.u32 %0, %1, %2, 32;" : "=r"(field) : "r"(word), "r"(threadIdx.x));
  for (unsigned value : values)
    asm volatile("mad.lo.u32 %0, %0, 3, %1;" : "+r"(sum) : "r"(value));
  out[threadIdx.x] = sum;
  CHECK_EQ(field, word >> threadIdx.x);
}
