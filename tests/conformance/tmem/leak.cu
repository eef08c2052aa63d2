// A kernel must free its columns, and giving up the permit does not do that.
// The ptxv probes report error 721, CUDA_ERROR_TENSOR_MEMORY_LEAK.
//
// RULE: tmem.dealloc-before-exit
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D FREE=1
// RUN: %launch %s --block 32 -D FREE=0 --expect undefined:tmem.dealloc-before-exit \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: leak.cu:[[@LINE+1]]
  unsigned base = tmem_reserve();
  tmem_relinquish();
  tmem_write(base, pattern(lane_id(), 6));
  unsigned seen = tmem_read(base);
  tmem_sync();
  if (FREE)
    tmem_dealloc(base, 32);
  CHECK_EQ(seen, pattern(lane_id(), 6));
}
