// A tensor load of rank 1 to 5 packs its box into shared memory, innermost dimension first.
//
// RULE: tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s -D RANK=1 --arg tensormap:type=u32,dims=12,box=4,fill=iota
// RUN: %launch %s -D RANK=2 --arg tensormap:type=u32,dims=12x5,box=4x2,fill=iota
// RUN: %launch %s -D RANK=3 --arg tensormap:type=u32,dims=12x5x5,box=4x2x2,fill=iota
// RUN: %launch %s -D RANK=4 --arg tensormap:type=u32,dims=12x5x5x5,box=4x2x2x2,fill=iota
// RUN: %launch %s -D RANK=5 --arg tensormap:type=u32,dims=12x5x5x5x5,box=4x2x2x2x2,fill=iota

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

#define ORIGIN_1 8
#define ORIGIN_2 ORIGIN_1, 3
#define ORIGIN_3 ORIGIN_2, 1
#define ORIGIN_4 ORIGIN_3, 0
#define ORIGIN_5 ORIGIN_4, 2
#define PASTE(a, b) a##b
#define ORIGIN(rank) PASTE(ORIGIN_, rank)

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  constexpr unsigned words = 2 << RANK;
  __shared__ alignas(128) unsigned tile[words + 1];
  poison(tile, words + 1);
  fence_proxy_async();

  tensor_load_and_wait(tile, 4 * words, &map, ORIGIN(RANK));

  const unsigned origin[] = {ORIGIN(RANK)};
  for (unsigned i = 0; i < words; i++) {
    unsigned index = origin[0] + i % 4;
    for (int d = 1, stride = 12; d < RANK; d++, stride *= 5)
      index += (origin[d] + (i >> (d + 1) & 1)) * stride;
    CHECK_EQ(tile[i], index);
  }
  CHECK_EQ(tile[words], poison_word);
}
