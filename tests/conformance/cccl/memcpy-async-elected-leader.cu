// One elected thread's memcpy_async reaches the whole block: as a bulk copy from sm_90 on, and as
// cp.async before.
//
// RULE: tma.load-credits-bytes, cpasync.mbarrier-arrive, elect.one-leader
// REQUIRES: sm_80+
// RUN: %launch %s --block 32,2 --arg buffer:512,fill=iota
// RUN: %launch %s --block 32,2 --arg buffer:512,fill=iota --arch sm_80 --build jit

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

extern "C" __global__ void test(const unsigned *in) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ alignas(16) unsigned tile[64];
  if (block_leader())
    init(&bar, 64);
  prepare_destination(tile, 64);

  if (block_leader())
    cuda::memcpy_async(tile, &in[64], cuda::aligned_size_t<16>(sizeof tile), bar);
  bar.arrive_and_wait();
  CHECK_EQ(tile[63 - thread_rank()], 127 - thread_rank());
}
