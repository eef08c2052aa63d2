// In a warp-specialised GEMM with multicast loads, a stage may be released only once a wait has
// covered the wgmma that reads it.
//
// RULE: wgmma.wait-group, tma.multicast, tma.no-touch-in-flight
// REQUIRES: wgmma
// RUN: %launch %s --cluster 2 --block 256 -D RELEASE_LAG=1 --kernel prepare \
// RUN:   --arg tensormap:type=f16,dims=80x128,box=16x64,swizzle=32,name=a --arg @a \
// RUN:   --arg tensormap:type=f16,dims=80x16,box=16x8,swizzle=32,name=b --arg @b --then test
// RUN: %launch %s --cluster 2 --block 256 -D RELEASE_LAG=0 --kernel prepare \
// RUN:   --arg tensormap:type=f16,dims=80x128,box=16x64,swizzle=32,name=a --arg @a \
// RUN:   --arg tensormap:type=f16,dims=80x16,box=16x8,swizzle=32,name=b --arg @b --then test \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"
#include "gpusem/wgmma.cuh"

constexpr unsigned steps = 5, stage_count = 2, line_words = 8 * steps;

struct alignas(256) stage {
  unsigned a[64][8], b[16][8];
};

struct pipeline {
  stage stages[stage_count];
  mbarrier full[stage_count], empty[stage_count];
};

// Each CTA has an A of its own, and both have the same B.
__device__ reference_matrix own_a() {
  return {element::f16, cluster_rank()};
}
constexpr reference_matrix common_b{element::f16, 2};

extern "C" __global__ void prepare(const __grid_constant__ tensor_map, unsigned *a,
                                   const __grid_constant__ tensor_map, unsigned *b) {
  for (unsigned i = thread_rank(); i < 64 * line_words; i += block_threads()) {
    a[cluster_rank() * 64 * line_words + i] = own_a().packed(i / line_words, i % line_words);
    if (cluster_rank() == 0 && i < 16 * line_words)
      b[i] = reference_matrix(common_b).packed(i / line_words, i % line_words);
  }
}

__device__ __forceinline__ void produce(pipeline &ring, const tensor_map *a, const tensor_map *b) {
  unsigned rank = cluster_rank();
  for (unsigned step = 0; step < steps; step++) {
    unsigned slot = step % stage_count;
    stage &next = ring.stages[slot];
    mbarrier_wait_cluster(&ring.empty[slot], (step / stage_count + 1) % 2);
    mbarrier_arrive_expect_tx(&ring.full[slot], sizeof next);
    // CHECK: pipelined-gemm.cu:{{[0-9]+}}: undefined: {{.*}}(tensor copy
    tensor_load(next.a, a, &ring.full[slot], 16 * step, 64 * rank);
    tensor_load_multicast(next.b[8 * rank], b, &ring.full[slot], 16 * step, 8 * rank, 3);
  }
}

__device__ __forceinline__ void consume(pipeline &ring) {
  float d[8] = {};
  pin(d);
  for (unsigned step = 0; step < steps; step++) {
    stage &current = ring.stages[step % stage_count];
    mbarrier_wait(&ring.full[step % stage_count], step / stage_count % 2);
    __syncwarp();
    wgmma_fence();
    wgmma_f16(d, matrix_descriptor(current.a, 16, 256, 32),
              matrix_descriptor(current.b, 16, 256, 32));
    wgmma_commit_group();
    wgmma_wait_group<1>();
    if (int(step) >= RELEASE_LAG && thread_rank() % 128 < 2)
      mbarrier_arrive(map_shared(&ring.empty[(step - RELEASE_LAG) % stage_count], lane_id()));
  }
  __syncwarp();
  wgmma_wait_group();
  pin(d);
  CHECK_PRODUCT(d, own_a(), reference_matrix(common_b), 16 * steps);
}

extern "C" __global__ void test(const __grid_constant__ tensor_map a, unsigned *,
                                const __grid_constant__ tensor_map b, unsigned *) {
  __shared__ pipeline ring;
  if (thread_rank() < stage_count) {
    mbarrier_init(&ring.full[thread_rank()], 1);
    mbarrier_init(&ring.empty[thread_rank()], 2);
  }
  cluster_sync();

  if (warp_rank() < 4) {
    if (block_leader())
      produce(ring, &a, &b);
  } else {
    consume(ring);
  }
  cluster_sync();
}
