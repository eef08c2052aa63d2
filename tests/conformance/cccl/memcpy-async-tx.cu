// memcpy_async_tx, unlike memcpy_async, leaves it to the caller to announce the bytes, once. It has
// no path for targets before sm_90.
//
// RULE: tma.load-credits-bytes, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 --arg buffer:256,fill=iota -D COPY=device::memcpy_async_tx
// RUN: %launch %s --block 32 --arg buffer:256,fill=iota -D COPY=memcpy_async \
// RUN:   --expect deadlock 2>&1 | FileCheck %s
// RUN: %launch %s --block 32 --arg buffer:256,fill=iota -D COPY=device::memcpy_async_tx \
// RUN:   --arch sm_80 --build release --expect rejected 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: is_not_supported_before_SM_90

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

extern "C" __global__ void test(const unsigned *in) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ alignas(16) unsigned tile[32];
  if (block_leader())
    init(&bar, 1);
  prepare_destination(tile, 32);

  if (block_leader()) {
    cuda::COPY(tile, &in[32], cuda::aligned_size_t<16>(sizeof tile), bar);
    (void)cuda::device::barrier_arrive_tx(bar, 1, sizeof tile);
  }
  // CHECK: memcpy-async-tx.cu:[[@LINE+1]]: deadlock
  mbarrier_wait(native(bar), 0);
  CHECK_EQ(tile[thread_rank()], 32 + thread_rank());
}
