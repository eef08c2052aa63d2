// Tensor copies, edits of a tensor map and the fences for the tensormap proxy.
// Coordinates start with the innermost dimension.
#pragma once

#include "bulk.cuh"

struct alignas(128) tensor_map {
  unsigned long long opaque[16];
};

#define GPUSEM_TENSOR_LOAD(rank, to, bar, coordinates, ...)                                        \
  asm volatile("cp.async.bulk.tensor." rank ".shared::cluster.global.mbarrier::complete_tx::bytes" \
               " [%0], [%1, {" coordinates "}], [%2];"                                             \
               :                                                                                   \
               : "r"(to), "l"(map), "r"(bar), __VA_ARGS__                                          \
               : "memory")

template <class... Coordinates>
__device__ __forceinline__ void tensor_load(void *to, const tensor_map *map, mbarrier *bar,
                                            Coordinates... coordinates) {
  constexpr unsigned rank = sizeof...(coordinates);
  const int c[5] = {int(coordinates)...};
  unsigned tile = shared_address(to), signal = shared_address(bar);
  if constexpr (rank == 1)
    GPUSEM_TENSOR_LOAD("1d", tile, signal, "%3", "r"(c[0]));
  else if constexpr (rank == 2)
    GPUSEM_TENSOR_LOAD("2d", tile, signal, "%3, %4", "r"(c[0]), "r"(c[1]));
  else if constexpr (rank == 3)
    GPUSEM_TENSOR_LOAD("3d", tile, signal, "%3, %4, %5", "r"(c[0]), "r"(c[1]), "r"(c[2]));
  else if constexpr (rank == 4)
    GPUSEM_TENSOR_LOAD("4d", tile, signal, "%3, %4, %5, %6", "r"(c[0]), "r"(c[1]), "r"(c[2]),
                       "r"(c[3]));
  else
    GPUSEM_TENSOR_LOAD("5d", tile, signal, "%3, %4, %5, %6, %7", "r"(c[0]), "r"(c[1]), "r"(c[2]),
                       "r"(c[3]), "r"(c[4]));
}

template <class T>
__device__ __forceinline__ void tensor_load(cluster_ptr<T> to, const tensor_map *map,
                                            cluster_ptr<mbarrier> bar, int x, int y) {
  GPUSEM_TENSOR_LOAD("2d", to.address, bar.address, "%3, %4", "r"(x), "r"(y));
}

// A whole load by one thread, for tests that are about what arrives: a barrier of its own, the
// byte count, the copy and the wait.
#define tensor_load_and_wait(to, bytes, map, ...)                                                  \
  do {                                                                                             \
    __shared__ mbarrier loaded;                                                                    \
    mbarrier_init(&loaded, 1);                                                                     \
    mbarrier_arrive_expect_tx(&loaded, bytes);                                                     \
    tensor_load(to, map, &loaded, __VA_ARGS__);                                                    \
    mbarrier_wait(&loaded, 0);                                                                     \
    mbarrier_inval(&loaded);                                                                       \
  } while (false)

__device__ __forceinline__ void tensor_load_multicast(void *to, const tensor_map *map,
                                                      mbarrier *bar, int x, int y,
                                                      unsigned short ranks) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
               ".multicast::cluster [%0], [%1, {%3, %4}], [%2], %5;"
               :
               : "r"(shared_address(to)), "l"(map), "r"(shared_address(bar)), "r"(x), "r"(y),
                 "h"(ranks)
               : "memory");
}

__device__ __forceinline__ void tensor_store(const tensor_map *map, const void *from, int x,
                                             int y) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%2, %3}], [%1];"
               :
               : "l"(map), "r"(shared_address(from)), "r"(x), "r"(y)
               : "memory");
}

// `operation` is a literal such as "add". The map gives the type.
#define tensor_reduce(operation, map, from, x, y)                                                  \
  asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta." operation ".bulk_group"        \
               " [%0, {%2, %3}], [%1];"                                                            \
               :                                                                                   \
               : "l"(map), "r"(shared_address(from)), "r"(x), "r"(y)                               \
               : "memory")

// Both edit a map in shared or global memory. `field` is a literal such as "box_dim", and
// `operands` are its constant ordinal, if it has one, and value.
#define tensor_map_replace(map, field, operands)                                                   \
  asm volatile("tensormap.replace.tile." field ".b1024.b32 [%0], " operands ";" ::"l"(map)         \
               : "memory")

__device__ __forceinline__ void tensor_map_set_address(tensor_map *map, const void *tensor) {
  asm volatile("tensormap.replace.tile.global_address.b1024.b64 [%0], %1;"
               :
               : "l"(map), "l"(global_address(tensor))
               : "memory");
}

// Shared to global memory, by a whole warp.
__device__ __forceinline__ void tensor_map_copy_and_release(tensor_map *to,
                                                            const tensor_map *from) {
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu"
               ".sync.aligned [%0], [%1], 128;"
               :
               : "l"(global_address(to)), "r"(shared_address(from))
               : "memory");
}

__device__ __forceinline__ void tensor_map_release() {
  asm volatile("fence.proxy.tensormap::generic.release.gpu;" ::: "memory");
}

__device__ __forceinline__ void tensor_map_acquire(const tensor_map *map) {
  asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map) : "memory");
}
