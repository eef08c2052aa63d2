// CUB sorts each segment by the low 16 bits of its words, in shared memory that three steps reuse.
//
// REQUIRES: sm_90a
// DEFINE: %{kernel} = %S/Inputs/radix-sort.ptx --kernel radix_sort --grid 8 --block 128 \
// DEFINE:   --arg buffer:16384,load=%S/Inputs/words.bin \
// DEFINE:   --arg buffer:16384,fill=poison,save=%t.out
// RUN: %launch %{kernel}
// RUN: cmp %t.out %S/Inputs/sorted.bin
//
// SPARE: 1 bar.sync: after the sort each thread writes just the words that it has read

#include "sizes.h"

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>

constexpr int threads = 128, run = segment_words / threads;
using Load = cub::BlockLoad<unsigned, threads, run, cub::BLOCK_LOAD_TRANSPOSE>;
using Sort = cub::BlockRadixSort<unsigned, threads, run>;
using Store = cub::BlockStore<unsigned, threads, run, cub::BLOCK_STORE_WARP_TRANSPOSE>;

extern "C" __global__ void radix_sort(const unsigned *words, unsigned *sorted) {
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Store::TempStorage store;
  } shared;
  unsigned own[run], first = blockIdx.x * segment_words;
  Load(shared.load).Load(words + first, own);
  __syncthreads();
  Sort(shared.sort).Sort(own, 0, 16);
  __syncthreads();
  Store(shared.store).Store(sorted + first, own);
}
