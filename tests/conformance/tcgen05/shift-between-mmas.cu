// A shift of A keeps its place between two mma operations with no wait, as a convolution needs.
//
// RULE: tcgen05.pipelined-pairs, tcgen05.shift-rows
// REQUIRES: tcgen05, sm_100a || sm_103a || sm_107a || sm_110a
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare(), a = tmem_reserve();
  for (unsigned word = 0; word < 8; word++)
    tmem_write(own_quarter(a) + word, mma.a().packed(own_lane(), word));
  tmem_sync();
  if (block_leader()) {
    unsigned long long b = tcgen05_descriptor(mma.right);
    tcgen05_mma_from_tmem(base, a, b, instruction_descriptor(128, 16));
    tcgen05_shift(a);
    tcgen05_mma_from_tmem(base + 16, a, b, instruction_descriptor(128, 16));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float before = tmem_read_float(own_quarter(base));
  float after = tmem_read_float(own_quarter(base) + 16);
  tmem_sync();
  if (warp_rank() == 0)
    tmem_dealloc(a, 32);
  tmem_release(base);

  // The PTX ISA leaves the direction open, and whether the other quarters move.
  if (warp_rank() == 0) {
    auto moved_from = [&](unsigned lane) {
      return __all_sync(all_lanes,
                        lane > 31 || after == reference_element(mma.a(), mma.b(), lane, 0, 16));
    };
    CHECK_TRUE(moved_from(lane_id() + 1) || moved_from(lane_id() - 1));
  }
  CHECK_EQ(before, mma.expected(0));
}
