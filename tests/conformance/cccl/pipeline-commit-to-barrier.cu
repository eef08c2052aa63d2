// A barrier covers a thread pipeline's copies only if the stage was committed to that barrier.
//
// RULE: cpasync.mbarrier-arrive, tma.no-touch-in-flight
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 --arg buffer:256,fill=iota -D COMMIT=1
// RUN: %launch %s --block 32 --arg buffer:256,fill=iota -D COMMIT=0 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/pipeline>

extern "C" __global__ void test(const unsigned *in) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ unsigned tile[32];
  if (block_leader())
    init(&bar, 32);
  prepare_destination(tile, 32);

  auto pipe = cuda::make_pipeline();
  cuda::memcpy_async(&tile[thread_rank()], &in[32 + thread_rank()], sizeof(unsigned), pipe);
  if (COMMIT)
    cuda::pipeline_producer_commit(pipe, bar);
  else
    pipe.producer_commit();
  (void)bar.arrive();
  mbarrier_wait(native(bar), 0);
  // CHECK: pipeline-commit-to-barrier.cu:[[@LINE+1]]
  CHECK_EQ(tile[31 - thread_rank()], 63 - thread_rank());
}
