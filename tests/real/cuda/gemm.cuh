// What the CuTe products share: the operands' layouts and copies, and the loop over K on Hopper.
#pragma once

#include "sizes.h"

#include <cute/tensor.hpp>

#include <cute/arch/cluster_sm90.hpp>
#include <cutlass/arch/barrier.h>
#include <cutlass/pipeline/pipeline.hpp>

using namespace cute;

#define TENSOR_MAP const __grid_constant__ TmaDescriptor

constexpr int stages = 3, tile_k = 64, k_tiles = gemm_k / tile_k;
using State = cutlass::PipelineState<stages>;

template <int Rows, int Columns>
using RowMajor = Layout<Shape<Int<Rows>, Int<Columns>>, Stride<Int<Columns>, _1>>;

template <int Rows, class... More>
using Swizzled =
    decltype(tile_to_shape(GMMA::Layout_K_SW128_Atom<half_t>{}, Shape<Int<Rows>, _64, More...>{}));

// A copy between a matrix and its tiles of Rows x 64. Only its type is used: the launch makes the map.
template <class Operation, class Matrix, int Rows, int Sharers = 1>
using TileCopy =
    decltype(make_tma_copy(Operation{}, make_tensor(make_gmem_ptr<half_t>(nullptr), Matrix{}),
                           Swizzled<Rows>{}, Int<Sharers>{}));

// The stages of one operand. Each of its sharers loads a part of a tile for them all.
template <int AllRows, int Rows, int Sharers = 1> struct Operand {
  using Matrix = RowMajor<AllRows, gemm_k>;
  using Load = conditional_t<Sharers == 1, SM90_TMA_LOAD, SM90_TMA_LOAD_MULTICAST>;
  static constexpr int tile_bytes = Rows * tile_k * sizeof(half_t);

  alignas(1024) half_t elements[Rows * tile_k * stages];

  __device__ auto tensor() {
    return make_tensor(make_smem_ptr(elements), Swizzled<Rows, Int<stages>>{});
  }

  __device__ void load(const TmaDescriptor &map, int tile, int k, int stage, uint64_t *barrier,
                       int part = 0, uint16_t sharers = 0) {
    TileCopy<Load, Matrix, Rows, Sharers> tma{};
    Tensor source = local_tile(tma.get_tma_tensor(shape(Matrix{})), Shape<Int<Rows>, _64>{},
                               make_coord(tile, k));
    auto slice = tma.get_slice(part);
    copy(tma.with(&map, *barrier, sharers), slice.partition_S(source),
         slice.partition_D(tensor()(_, _, stage)));
  }
};

// A tile of the product on its way out through TMA.
template <int Rows> struct Result {
  alignas(1024) half_t elements[Rows * 64];

  __device__ auto tensor() {
    return make_tensor(make_smem_ptr(elements), Swizzled<Rows>{});
  }

  __device__ void store(const TmaDescriptor &map, int tile_m, int tile_n) {
    using Matrix = RowMajor<gemm_m, gemm_n>;
    TileCopy<SM90_TMA_STORE, Matrix, Rows> tma{};
    Tensor target = local_tile(tma.get_tma_tensor(shape(Matrix{})), Shape<Int<Rows>, _64>{},
                               make_coord(tile_m, tile_n));
    auto slice = tma.get_slice(0);
    copy(tma.with(&map), slice.partition_S(tensor()), slice.partition_D(target));
    tma_store_arrive();
  }
};

template <int Rows> __device__ auto tile_of_product(half_t *d, int tile_m, int tile_n) {
  return local_tile(make_tensor(make_gmem_ptr(d), RowMajor<gemm_m, gemm_n>{}),
                    Shape<Int<Rows>, _64>{}, make_coord(tile_m, tile_n));
}

template <class Sums> __device__ auto as_halves(const Sums &sums) {
  Tensor halves = make_fragment_like<half_t>(sums);
  CUTE_UNROLL
  for (int i = 0; i < size(sums); i++)
    halves(i) = half_t(sums(i));
  return halves;
}

template <class Storage> __device__ Storage &shared_storage() {
  extern __shared__ __align__(1024) char dynamic_shared[];
  return *reinterpret_cast<Storage *>(dynamic_shared);
}

using HopperPipeline = cutlass::PipelineTmaAsync<stages>;
using Role = HopperPipeline::ThreadCategory;

template <int Warpgroups>
using HopperMma =
    decltype(make_tiled_mma(SM90_64x64x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::K>{},
                            Layout<Shape<Int<Warpgroups>>>{}));

// Starts the products of one stage, as one group.
template <class Mma, class Storage, class Sums>
__device__ void start_stage(Mma mma, int thread, Storage &shared, int stage, Sums &sums) {
  auto slice = mma.get_slice(thread);
  Tensor a = slice.make_fragment_A(slice.partition_A(shared.a.tensor()));
  Tensor b = slice.make_fragment_B(slice.partition_B(shared.b.tensor()));
  warpgroup_fence_operand(sums);
  warpgroup_arrive();
  gemm(mma, a(_, _, _, stage), b(_, _, _, stage), sums);
  warpgroup_commit_batch();
}

// A consumer's part of one tile. One group stays in flight, so a stage goes back one trip late.
template <class Mma, class Storage>
__device__ auto multiply(Mma mma, int thread, Storage &shared, HopperPipeline &pipeline,
                         State &reading) {
  Tensor sums = partition_fragment_C(mma, select<0, 1>(tile_shape(mma)));
  clear(sums);
  State oldest = reading;
  CUTE_NO_UNROLL
  for (int k = 0; k < k_tiles; k++, ++reading) {
    pipeline.consumer_wait(reading);
    start_stage(mma, thread, shared, reading.index(), sums);
    warpgroup_wait<1>();
    if (k > 0) {
      pipeline.consumer_release(oldest);
      ++oldest;
    }
  }
  warpgroup_wait<0>();
  warpgroup_fence_operand(sums);
  pipeline.consumer_release(oldest);
  return sums;
}
