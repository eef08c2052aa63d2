// A loader, an issuer and an epilogue run a two-stage pipeline, in which commits free the stages.
//
// RULE: tcgen05.commit-covers-operands, tcgen05.pipelined-pairs, tcgen05.commit-then-read
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D RELEASE=tcgen05_commit
// RUN: %launch %s --block 128 -D RELEASE=mbarrier_arrive \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

struct stage {
  plain_operand<128> left;
  plain_operand<16> right;
};

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned steps = 4;
  __shared__ stage stages[2];
  __shared__ mbarrier full[2], empty[2], done;
  stage *source = reinterpret_cast<stage *>(out);
  for (unsigned step = 0; step < steps; step++) {
    source[step].left.fill(small_mma<>::a(step));
    source[step].right.fill(small_mma<>::b(step));
  }
  if (thread_rank() < 2) {
    mbarrier_init(&full[thread_rank()], 1);
    mbarrier_init(&empty[thread_rank()], 1);
  } else if (thread_rank() == 2) {
    mbarrier_init(&done, 1);
  }
  fence_proxy_async();
  unsigned base = tmem_reserve();

  if (thread_rank() == 0) {
    for (unsigned step = 0; step < steps + 2; step++) {
      if (step >= 2)
        mbarrier_wait(&empty[step % 2], step / 2 - 1);
      if (step < steps) {
        mbarrier_arrive_expect_tx(&full[step % 2], sizeof(stage));
        // CHECK: pipelined-gemm.cu:[[@LINE+1]]
        bulk_load(&stages[step % 2], &source[step], sizeof(stage), &full[step % 2]);
      }
    }
  } else if (thread_rank() == 32) {
    for (unsigned step = 0; step < steps; step++) {
      stage &own = stages[step % 2];
      mbarrier_wait(&full[step % 2], step / 2);
      fence_after_thread_sync();
      tcgen05_mma(base, tcgen05_descriptor(own.left), tcgen05_descriptor(own.right),
                  instruction_descriptor(128, 16), step > 0);
      RELEASE(&empty[step % 2]);
    }
    tcgen05_commit(&done);
  }
  tcgen05_wait(&done, 0);
  float seen = tmem_read_float(own_quarter(base) + 9);
  tmem_release(base);

  int sum = 0;
  for (unsigned step = 0; step < steps; step++)
    sum += small_mma<>::expected(9, step);
  CHECK_EQ(seen, sum);
}
