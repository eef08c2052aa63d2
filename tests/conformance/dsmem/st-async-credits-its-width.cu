// st.async credits the size of what it stores: 16, 8 and 4 bytes make 28 and no more.
//
// RULE: dsmem.st-async-signals, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D BYTES=28
// RUN: %launch %s --cluster 2 -D BYTES=32 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ uint4 vector;
  __shared__ unsigned long long wide;
  __shared__ unsigned narrow;

  vector = make_uint4(poison_word, poison_word, poison_word, poison_word);
  wide = narrow = poison_word;
  mbarrier_init(&received, 1);
  mbarrier_arrive_expect_tx(&received, BYTES);
  cluster_sync();

  if (cluster_rank() == 1) {
    cluster_ptr<mbarrier> bar = map_shared(&received, 0);
    st_async(map_shared(&vector, 0), make_uint4(pattern(0), pattern(1), pattern(2), pattern(3)),
             bar);
    st_async(map_shared(&wide, 0), 0x0123456789abcdef, bar);
    st_async(map_shared(&narrow, 0), pattern(4), bar);
  } else {
    // CHECK: st-async-credits-its-width.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&received, 0);
    CHECK_EQ(vector.x, pattern(0));
    CHECK_EQ(vector.y, pattern(1));
    CHECK_EQ(vector.z, pattern(2));
    CHECK_EQ(vector.w, pattern(3));
    CHECK_EQ(wide, 0x0123456789abcdef);
    CHECK_EQ(narrow, pattern(4));
  }
  cluster_sync();
}
