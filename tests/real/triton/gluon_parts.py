"""What the Gluon programs share: tensor maps, rings of barriers, and the store of a tile."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia.hopper import fence_async_shared, mbarrier, tma
from triton.experimental.gluon.nvidia.hopper import TensorDescriptor

from data import product
from export import Tensor

Map: TypeAlias = tma.tensor_descriptor
Shared: TypeAlias = gl.shared_memory_descriptor
Split = list[list[int]] | None  # how a block is dealt out to the CTAs of a cluster


def tensor_map(tensor: Tensor, block: list[int], split: Split = None) -> TensorDescriptor:
    element = getattr(gl, tensor.dtype.name)
    return TensorDescriptor.from_tensor(
        tensor, block, gl.NVMMASharedLayout.get_default_for(block, element, cga_layout=split)
    )


def product_maps(
    size: Sequence[int], tile: Sequence[int], splits: Sequence[Split] = (None,) * 3
) -> list[TensorDescriptor]:
    """For A, B and C in f16. The size and the tile are each M, N and K."""
    m, n, k = tile
    tensors = product(size[0], size[1], size[2], np.float16, np.float16)
    return list(map(tensor_map, tensors, ([m, k], [k, n], [m, n]), splits))


@gluon.jit
def barriers(number: gl.constexpr, count: gl.constexpr = 1, paired: gl.constexpr = False) -> Shared:
    ring = mbarrier.allocate_mbarrier(number, paired)
    for i in gl.static_range(number):
        mbarrier.init(ring.index(i), count)
    return ring


@gluon.jit
def retire(ring: Shared) -> None:
    for i in gl.static_range(gl.constexpr(ring.shape[0])):
        mbarrier.invalidate(ring.index(i))


@gluon.jit
def stages(source: Map, number: gl.constexpr) -> Shared:
    return gl.allocate_shared_memory(source.dtype, [number] + source.block_shape, source.layout)


@gluon.jit
def store_tile(c: Map, row: gl.tensor, column: gl.tensor, staging: Shared, values: gl.tensor) -> None:
    """Leaves the copy in flight: `tma.store_wait(0)` must come before the kernel ends."""
    tma.store_wait(0)
    staging.store(values.to(c.dtype))
    fence_async_shared()
    tma.async_store(c, [row, column], staging)


@gluon.jit
def load_rows(a: Map, b: Map, left: Shared, right: Shared, full: Shared, empty: Shared) -> None:
    """The producer of a persistent matmul whose programs take the rows of tiles in turn."""
    filled = 0
    for row in range(gl.program_id(0) * a.block_shape[0], a.shape[0], gl.num_programs(0) * a.block_shape[0]):
        for k in range(0, a.shape[1], a.block_shape[1]):
            slot = filled % full.shape[0]
            mbarrier.wait(empty.index(slot), filled // full.shape[0] & 1 ^ 1)
            mbarrier.expect(full.index(slot), a.nbytes_per_cta + b.nbytes_per_cta)
            tma.async_load(a, [row, k], full.index(slot), left.index(slot))
            tma.async_load(b, [k, 0], full.index(slot), right.index(slot))
            filled += 1
