// Announcements from many threads add up, so one phase covers a copy by each of them.
//
// RULE: mbarrier.expect-tx-adds, mbarrier.arrive-expect-tx-order, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --block 40

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned rows = 40, row_words = 8;
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[rows][row_words];
  unsigned row = threadIdx.x;
  unsigned *source = out + row * row_words;

  fill_pattern(source, row_words, row);
  poison(tile[row], row_words);
  if (row == 0)
    mbarrier_init(&loaded, rows);
  fence_proxy_async();
  __syncthreads();

  mbarrier_arrive_expect_tx(&loaded, sizeof tile[row]);
  bulk_load(tile[row], source, sizeof tile[row], &loaded);
  mbarrier_wait(&loaded, 0);

  unsigned other = rows - 1 - row;
  for (unsigned i = 0; i < row_words; i++)
    CHECK_EQ(tile[other][i], pattern(i, other));
}
