// One thread's paired cp fills each CTA's tensor memory from that CTA's own shared memory.
//
// RULE: tcgen05.pair-single-issue, tcgen05.cp-rows
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 128

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<2> mma;
  unsigned base = mma.prepare(), row[8];
  if (cluster_rank() == 0 && block_leader()) {
    TCGEN05_CP("2.128x256b", base, tcgen05_descriptor(mma.left));
    tcgen05_commit_multicast<2>(&mma.done, 0b11);
  }
  tcgen05_wait(&mma.done, 0);
  tmem_read(row, own_quarter(base));
  tmem_release<2>(base);
  for (unsigned word = 0; word < 8; word++)
    CHECK_EQ(row[word], mma.a().packed(own_lane(), word));
}
