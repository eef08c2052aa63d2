// In a thread's own pipeline, wait_prior<N> covers every stage but the newest N.
//
// RULE: cpasync.wait-group, tma.no-touch-in-flight
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:128,fill=iota -D PRIOR=2
// RUN: %launch %s --arg buffer:128,fill=iota -D PRIOR=3 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include <cuda/pipeline>

extern "C" __global__ void test(const unsigned *in) {
  __shared__ alignas(16) unsigned stages[3][4];
  auto pipe = cuda::make_pipeline();
  for (unsigned stage = 0; stage < 3; stage++) {
    poison(stages[stage], 4);
    pipe.producer_acquire();
    cuda::memcpy_async(stages[stage], &in[4 + 8 * stage], cuda::aligned_size_t<16>(16), pipe);
    pipe.producer_commit();
  }

  cuda::pipeline_consumer_wait_prior<PRIOR>(pipe);
  // CHECK: pipeline-wait-prior.cu:[[@LINE+1]]
  CHECK_EQ(stages[0][3], 7);
  for (unsigned stage = 1; stage < 3; stage++) {
    pipe.consumer_wait();
    CHECK_EQ(stages[stage][3], 7 + 8 * stage);
    pipe.consumer_release();
  }
}
