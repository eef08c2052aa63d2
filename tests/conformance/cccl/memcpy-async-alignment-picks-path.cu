// A group's memcpy_async moves exactly its bytes, whether the promised alignment leads to ordinary
// stores, to cp.async or to a bulk copy.
//
// RULE: mbarrier.wait-acquires, cpasync.mbarrier-arrive, tma.load-credits-bytes
// REQUIRES: sm_80+
// RUN: %launch %s --block 40 --arg buffer:256,fill=iota
// RUN: %launch %s --block 40 --arg buffer:256,fill=iota --arch sm_80 --build jit

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

// The copy starts and ends `Alignment` bytes inside the row.
template <unsigned Alignment>
__device__ void copy_inside(unsigned *row, const unsigned *in,
                            cuda::barrier<cuda::thread_scope_block> &bar) {
  cuda::memcpy_async(whole_block{}, reinterpret_cast<char *>(row) + Alignment,
                     reinterpret_cast<const char *>(in) + Alignment,
                     cuda::aligned_size_t<Alignment>(256 - 2 * Alignment), bar);
}

extern "C" __global__ void test(const unsigned *in) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ alignas(16) unsigned rows[3 * 64];
  if (block_leader())
    init(&bar, 40);
  prepare_destination(rows, 3 * 64);

  copy_inside<1>(&rows[0], in, bar);
  copy_inside<4>(&rows[64], in, bar);
  copy_inside<16>(&rows[128], in, bar);
  bar.arrive_and_wait();

  for (unsigned i = thread_rank(); i < sizeof rows; i += 40) {
    unsigned margin = 1 << i / 256 * 2, byte = i % 256;
    bool copied = byte >= margin && byte < 256 - margin;
    CHECK_EQ(reinterpret_cast<unsigned char *>(rows)[i],
             copied ? reinterpret_cast<const unsigned char *>(in)[byte] : poison_word & 0xff);
  }
}
