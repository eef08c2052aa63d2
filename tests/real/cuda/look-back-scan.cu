// A prefix sum in one pass: each CTA takes a ticket, and looks back through CUB's tile states.
//
// REQUIRES: sm_90a
// DEFINE: %{kernel} = %S/Inputs/look-back-scan.ptx --kernel clear_states --block 64 \
// DEFINE:   --arg buffer:1024,fill=poison,name=states --then look_back_scan --grid 16 --arg @states \
// DEFINE:   --arg buffer:4 --arg buffer:16384,load=%S/Inputs/words.bin \
// DEFINE:   --arg buffer:16384,fill=poison,save=%t.out
// RUN: %launch %{kernel}
// RUN: cmp %t.out %S/Inputs/sums.bin
//
// SPARE: 2 membar.cta: CUB uses it only to keep a load inside its loop

#include "sizes.h"

#include <cub/agent/single_pass_scan_operators.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

constexpr int threads = 64, run = 4, tile_words = threads * run, tiles = word_count / tile_words;
using Sum = cuda::std::plus<>;
using States = cub::ScanTileState<unsigned>;
using LookBack = cub::TilePrefixCallbackOp<unsigned, Sum, States>;
using Load = cub::BlockLoad<unsigned, threads, run, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Scan = cub::BlockScan<unsigned, threads, cub::BLOCK_SCAN_WARP_SCANS>;
using Store = cub::BlockStore<unsigned, threads, run, cub::BLOCK_STORE_WARP_TRANSPOSE>;

extern "C" __global__ void clear_states(States states) {
  states.InitializeStatus(tiles);
}

extern "C" __global__ void look_back_scan(States states, unsigned *tickets, const unsigned *words,
                                          unsigned *sums) {
  __shared__ union {
    Load::TempStorage load;
    struct {
      LookBack::TempStorage look_back;
      Scan::TempStorage scan;
    } middle;
    Store::TempStorage store;
  } shared;
  // With tickets a CTA waits only for ones that have started, in whatever order they start.
  __shared__ int tile;
  if (threadIdx.x == 0)
    tile = atomicAdd(tickets, 1);
  __syncthreads();

  unsigned own[run];
  Load(shared.load).Load(words + tile * tile_words, own);
  __syncthreads();
  if (tile == 0) {
    unsigned total;
    Scan(shared.middle.scan).InclusiveSum(own, own, total);
    if (threadIdx.x == 0)
      states.SetInclusive(0, total);
  } else {
    LookBack look_back(states, shared.middle.look_back, Sum{}, tile);
    Scan(shared.middle.scan).InclusiveSum(own, own, look_back);
  }
  __syncthreads();
  Store(shared.store).Store(sums + tile * tile_words, own);
}
