// memcpy_async has no proxy fence in it. A copy of what the kernel has just stored is right as
// cp.async, and wrong once the same source compiles to a bulk copy.
//
// RULE: proxy.async-needs-fence
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D FENCE=1
// RUN: %launch %s --block 32 -D FENCE=0 --arch sm_80 --build jit
// RUN: %launch %s --block 32 -D FENCE=0 --expect undefined:proxy.async-needs-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

extern "C" __global__ void test(unsigned *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ alignas(16) unsigned tile[32];
  if (block_leader())
    init(&bar, 32);
  prepare_destination(tile, 32);

  // CHECK: memcpy-async-fresh-source.cu:[[@LINE+1]]
  out[thread_rank()] = pattern(thread_rank());
#if FENCE
  fence_proxy_async_global();
#endif
  __syncthreads();
  cuda::memcpy_async(whole_block{}, tile, out, cuda::aligned_size_t<16>(sizeof tile), bar);
  (void)bar.arrive();
  mbarrier_wait(native(bar), 0);
  CHECK_EQ(tile[31 - thread_rank()], pattern(31 - thread_rank()));
}
