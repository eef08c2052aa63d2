// A test can use the toolkit's CCCL headers: here cuda::barrier passes data round a block.
//
// RULE: mbarrier.wait-acquires
// REQUIRES: sm_80+
// RUN: %launch %s --block 64

#include <cuda/barrier>

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  using block_barrier = cuda::barrier<cuda::thread_scope_block>;
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ block_barrier written;
  __shared__ unsigned words[64];

  block_poison(words, 64);
  if (threadIdx.x == 0)
    init(&written, blockDim.x);
  __syncthreads();

  block_fill_pattern(words, 64);
  (void)written.arrive();
  // The barrier's own wait has no bound, so poll the mbarrier inside it.
  auto *native = reinterpret_cast<mbarrier *>(cuda::device::barrier_native_handle(written));
  mbarrier_wait(native, 0);
  CHECK_EQ(words[63 - threadIdx.x], pattern(63 - threadIdx.x));
}
