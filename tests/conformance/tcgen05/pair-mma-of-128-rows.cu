// With M = 128 each CTA of a pair has 64 rows, and keeps their second half of N in lanes 64 to 127.
//
// RULE: tcgen05.pair-single-issue, tcgen05.mma-descriptors
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 128

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<2> mma;
  unsigned base = mma.prepare(), column = thread_rank() % 16, row[17];
  if (cluster_rank() == 0 && block_leader()) {
    mma.issue(base, false, instruction_descriptor(128, 32));
    tcgen05_commit_multicast<2>(&mma.done, 0b11);
  }
  tcgen05_wait(&mma.done, 0);
  tmem_read(row, own_quarter(base));
  tmem_release<2>(base);
  CHECK_EQ(__uint_as_float(row[column]),
           reference_element(mma.a(), mma.b(0, own_lane() / 64), own_lane() % 64, column, 16));
  CHECK_EQ(row[16], poison_word);
}
