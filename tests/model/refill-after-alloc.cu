// Triton has tcgen05.alloc store its address in the first pipeline stage, and then loads over it with
// no proxy fence. That passes unless proxies are strict. An ordinary store there needs the fence.
//
// REQUIRES: tcgen05
// DEFINE: %{run} = %launch %s --block 32
// DEFINE: %{unfenced} = --expect undefined:proxy.async-needs-fence
// RUN: %{run} -D FENCE=0 -D STORE=0
// RUN: %{run} -D FENCE=0 -D STORE=0 --strict-proxies %{unfenced}
// RUN: %{run} -D FENCE=1 -D STORE=0 --strict-proxies
// RUN: %{run} -D FENCE=0 -D STORE=1 %{unfenced}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *zeros) {
  __shared__ alignas(128) unsigned stage[4];
  __shared__ mbarrier loaded;
  tmem_alloc(stage, 32);
  tmem_dealloc(stage[0], 32);
  __syncthreads();
  if (thread_rank() != 0)
    return;
  if (STORE)
    stage[0] = 1;
  if (FENCE)
    fence_proxy_async();
  mbarrier_init(&loaded, 1);
  mbarrier_arrive_expect_tx(&loaded, sizeof stage);
  bulk_load(stage, zeros, sizeof stage, &loaded);
  mbarrier_wait(&loaded, 0);
  CHECK_EQ(stage[3], 0);
}
