// The first mma of a tile must clear enable-input-d, or it adds to whatever the columns held.
// The ptxv probes report that even an earlier kernel's values stay. Here they are the last tile's.
//
// RULE: tcgen05.mma-single-thread, tcgen05.pipelined-pairs
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D FIRST_ADDS=false
// RUN: %launch %s --block 128 -D FIRST_ADDS=true --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  tmem_write(own_quarter(base) + 2, __float_as_uint(1000));
  tmem_sync();
  if (block_leader()) {
    mma.issue(base, FIRST_ADDS);
    mma.issue(base, true);
    mma.issue(base, true);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 2);
  tmem_release(base);
  if (thread_rank() == 77)
    // CHECK: first-mma-must-overwrite.cu:[[@LINE+1]]: failure: CTA (0,0,0) thread (77,0,0)
    CHECK_EQ(seen, 3 * mma.expected(2));
}
