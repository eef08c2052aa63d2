// The CTAs of a cluster each hold a share of the bins, and count into each other's shared memory.
//
// REQUIRES: sm_90a
// DEFINE: %{kernel} = %S/Inputs/cluster-histogram.ptx --kernel cluster_histogram \
// DEFINE:   --grid 8 --cluster 4 --block 128 \
// DEFINE:   --arg buffer:16384,load=%S/Inputs/words.bin \
// DEFINE:   --arg buffer:1024,save=%t.out
// RUN: %launch %{kernel}
// RUN: cmp %t.out %S/Inputs/histogram.bin

#include "sizes.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr unsigned cluster_ctas = 4, share = histogram_bins / cluster_ctas;

extern "C" __global__ void cluster_histogram(const unsigned *words, unsigned *counts) {
  __shared__ unsigned own[share];
  cg::cluster_group cluster = cg::this_cluster();
  cg::grid_group grid = cg::this_grid();
  if (threadIdx.x < share)
    own[threadIdx.x] = 0;
  cluster.sync();

  for (unsigned i = grid.thread_rank(); i < word_count; i += grid.num_threads()) {
    unsigned bin = words[i] % histogram_bins;
    // Lanes with the same bin send one update between them.
    cg::coalesced_group alike = cg::labeled_partition(cg::coalesced_threads(), bin);
    if (alike.thread_rank() == 0)
      atomicAdd(cluster.map_shared_rank(own, bin / share) + bin % share, alike.num_threads());
  }
  cluster.sync();

  if (threadIdx.x < share)
    atomicAdd(&counts[cluster.block_rank() * share + threadIdx.x], own[threadIdx.x]);
}
