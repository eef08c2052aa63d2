// What tests of the toolkit's C++ library share. It includes none of that library, which is slow
// to compile.
//
// The library's waits are unbounded. So a test makes its checks after the last of them, and a
// launch that must go wrong waits through `native` instead.
#pragma once

#include "bulk.cuh"
#include "pattern.cuh"

// A barrier in shared memory is set up by `init`, not by its constructor.
#pragma nv_diag_suppress static_var_with_dynamic_init

// The least that the library asks of a group.
struct whole_block {
  __device__ unsigned size() const {
    return block_threads();
  }
  __device__ unsigned thread_rank() const {
    return ::thread_rank();
  }
  __device__ void sync() const {
    __syncthreads();
  }
};

// The mbarrier behind a block-scope cuda::barrier in shared memory.
#define native(bar) reinterpret_cast<mbarrier *>(cuda::device::barrier_native_handle(bar))

// Poisons the destination of a copy, whichever proxy the library picks for it, and synchronises.
__device__ __forceinline__ void prepare_destination(unsigned *words, unsigned count) {
  block_poison(words, count);
#if __CUDA_ARCH__ >= 900
  fence_proxy_async_shared();
#endif
  __syncthreads();
}
