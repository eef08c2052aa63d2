// A block filters one segment while memcpy_async fetches the next into the other half of a buffer.
//
// REQUIRES: sm_90a
// DEFINE: %{kernel} = %S/Inputs/staged-filter.ptx --kernel staged_filter --grid 2 --block 128 \
// DEFINE:   --arg buffer:16384,load=%S/Inputs/words.bin \
// DEFINE:   --arg buffer:16384,fill=poison,save=%t.out
// RUN: %launch %{kernel}
// RUN: cmp %t.out %S/Inputs/filtered.bin

#include "sizes.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>

namespace cg = cooperative_groups;

extern "C" __global__ void staged_filter(const unsigned *words, unsigned *sums) {
  __shared__ alignas(16) unsigned staged[2][segment_words];
  cg::thread_block block = cg::this_thread_block();
  unsigned segments = word_count / segment_words / gridDim.x, first = blockIdx.x * segments;
  auto fetch = [&](unsigned index) {
    cg::memcpy_async(block, staged[index % 2], words + (first + index) * segment_words,
                     cuda::aligned_size_t<16>(sizeof staged[0]));
  };

  fetch(0);
#pragma unroll 1
  for (unsigned index = 0; index < segments; index++) {
    if (index + 1 < segments) {
      fetch(index + 1);
      cg::wait_prior<1>(block);
    } else {
      cg::wait(block);
    }
    for (unsigned i = block.thread_rank(); i < segment_words; i += block.num_threads()) {
      unsigned sum = 0;
      for (unsigned tap = 0; tap < filter_taps; tap++)
        sum += (tap + 1) * staged[index % 2][(i + tap) % segment_words];
      sums[(first + index) * segment_words + i] = sum;
    }
    block.sync();
  }
}
