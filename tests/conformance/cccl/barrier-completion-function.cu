// A barrier's completion function runs once a phase, after every arrival and before any wait
// returns. The library builds such a barrier from atomics.
//
// RULE: memory.release-through-rmw, memory.causality-transitive
// REQUIRES: sm_80+
// RUN: %launch %s --block 36

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

struct add_shares {
  unsigned *shares, *total;
  __device__ void operator()() const noexcept {
    for (unsigned i = 0; i < 36; i++)
      *total += shares[i];
  }
};

extern "C" __global__ void test(unsigned *out) {
  using summing_barrier = cuda::barrier<cuda::thread_scope_block, add_shares>;
  __shared__ alignas(summing_barrier) char storage[sizeof(summing_barrier)];
  __shared__ unsigned shares[36];
  auto *bar = reinterpret_cast<summing_barrier *>(storage);
  if (block_leader())
    init(bar, 36, add_shares{shares, out});
  block_poison(shares, 36);
  __syncthreads();

  unsigned seen[2];
  for (unsigned round = 0; round < 2; round++) {
    shares[thread_rank()] = pattern(thread_rank(), round);
    bar->arrive_and_wait();
    seen[round] = *out;
  }
  unsigned total = 0;
  for (unsigned round = 0; round < 2; round++) {
    for (unsigned i = 0; i < 36; i++)
      total += pattern(i, round);
    CHECK_EQ(seen[round], total);
  }
}
