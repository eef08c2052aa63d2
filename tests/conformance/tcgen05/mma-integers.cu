// An integer mma takes each operand as signed or unsigned, and its sum wraps unless told to
// saturate.
//
// RULE: tcgen05.mma-descriptors
// REQUIRES: tcgen05, sm_100a || sm_110a
// RUN: %launch %s --block 128 -D A=s8 -D B=s8 -D START=1000 -D FLAGS=0
// RUN: %launch %s --block 128 -D A=u8 -D B=s8 -D START=1000 -D FLAGS=0
// RUN: %launch %s --block 128 -D A=u8 -D B=u8 -D START=0x7ff80000 -D FLAGS=0
// RUN: %launch %s --block 128 -D A=u8 -D B=u8 -D START=0x7ff80000 -D FLAGS=mma_saturate

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  const reference_matrix a{element::A, 1}, b{element::B, 2};
  unsigned base = mma.prepare_unfilled();
  mma.left.fill(a);
  mma.right.fill(b);
  tmem_write(own_quarter(base) + 9, START);
  fence_proxy_async();
  tmem_sync();
  if (block_leader()) {
    tcgen05_mma<1, element::A>(base, tcgen05_descriptor(mma.left), tcgen05_descriptor(mma.right),
                               instruction_descriptor(128, 16, a.type, b.type) | FLAGS, true);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  int seen = tmem_read(own_quarter(base) + 9);
  tmem_release(base);

  long long sum = START + static_cast<long long>(reference_element(a, b, own_lane(), 9, 32));
  CHECK_EQ(seen, FLAGS != 0 && sum > 0x7fffffff ? 0x7fffffff : int(sum));
}
