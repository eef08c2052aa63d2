// Tiles of two warps each move a segment's multiples of 3 to its front, by a reduction and scans.
//
// REQUIRES: sm_90a
// DEFINE: %{kernel} = %S/Inputs/tile-partition.ptx --kernel tile_partition --grid 4 --block 128 \
// DEFINE:   --arg buffer:16384,load=%S/Inputs/words.bin \
// DEFINE:   --arg buffer:16384,fill=poison,save=%t.out
// RUN: %launch %{kernel}
// RUN: cmp %t.out %S/Inputs/partitioned.bin
//
// SPARE: 3 bar.warp: they order only the reserved shared memory, where the model reports no race

#include "sizes.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

constexpr unsigned tile_threads = 64, tiles_in_block = 2, run = segment_words / tile_threads;

extern "C" __global__ void tile_partition(const unsigned *words, unsigned *partitioned) {
  __shared__ unsigned staged[tiles_in_block][segment_words];
  auto tile = cg::tiled_partition<tile_threads>(cg::this_thread_block());
  unsigned first = (blockIdx.x * tiles_in_block + tile.meta_group_rank()) * segment_words;
  unsigned *segment = staged[tile.meta_group_rank()], own[run], chosen = 0;
  for (unsigned i = 0; i < run; i++) {
    own[i] = words[first + tile.thread_rank() * run + i];
    chosen += own[i] % 3 == 0;
  }

  unsigned front = cg::exclusive_scan(tile, chosen);
  unsigned back = cg::reduce(tile, chosen, cg::plus<unsigned>()) + tile.thread_rank() * run - front;
  for (unsigned word : own)
    segment[word % 3 == 0 ? front++ : back++] = word;
  tile.sync();

  for (unsigned i = tile.thread_rank(); i < segment_words; i += tile_threads)
    partitioned[first + i] = segment[i];
}
