// Setting the lane bits only under __CUDACC_DEBUG__ mends the debug build and leaves the others
// undefined.
// DeepGEMM#341 reports that an epilogue with no lane bits works in release, and stops under -G with
// Warp Tensor Memory Access Check.
//
// RULE: tmem.lane-quarter
// REQUIRES: tmem, tcgen05
// RUN: %launch %s --block 128 -D ALWAYS=1
// RUN: %launch %s --block 128 -D ALWAYS=0 --build debug
// RUN: %launch %s --block 128 -D ALWAYS=0 --build release --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  if (block_leader()) {
    mma.issue(base);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);

  unsigned address = base + 15;
#if ALWAYS || defined(__CUDACC_DEBUG__)
  address |= warp_rank() * 32 << 16;
#endif
  // CHECK: lanes-set-only-in-debug.cu:[[@LINE+1]]: undefined
  float seen = tmem_read_float(address);
  // CHECK: reported of hardware{{.*}}release{{.*}}-G
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(15));
}
