// One thread's paired mma gives each CTA 128 rows, from its own A and from both halves of B.
// In a cluster of four, ranks 2 and 3 are a pair of their own.
//
// RULE: tcgen05.pair-single-issue, tcgen05.commit-multicast
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 128
// RUN: %launch %s --cluster 4 --block 128

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<2> mma;
  unsigned base = mma.prepare_unfilled(), pair = cluster_rank() / 2, row[32];
  mma.fill(pair);
  fence_proxy_async();
  tmem_sync<2>();
  if (mma.half() == 0 && block_leader()) {
    mma.issue(base);
    tcgen05_commit_multicast<2>(&mma.done, 0b11 << 2 * pair);
  }
  tcgen05_wait(&mma.done, 0);
  tmem_read(row, own_quarter(base));
  tmem_release<2>(base);
  for (unsigned column = thread_rank() % 16; column < 32; column += 16)
    CHECK_EQ(__uint_as_float(row[column]), mma.expected(column, pair));
}
