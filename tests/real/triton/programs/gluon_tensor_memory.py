"""A persistent Gluon matmul with loading, multiplying and storing warps, and two accumulators in tensor memory."""

from typing import TypeAlias

from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia import blackwell
from triton.experimental.gluon.language.nvidia.blackwell import mbarrier, tma

from export import Call
from gluon_parts import Map, Shared, barriers, load_rows, product_maps, stages, store_tile

TARGETS = ["sm_100a"]
Totals: TypeAlias = blackwell.tensor_memory_descriptor


@gluon.jit
def multiply(
    a: Map, left: Shared, right: Shared, full: Shared, empty: Shared, totals: Totals, summed: Shared, drained: Shared
) -> None:
    used, tile = 0, 0
    for _row in range(gl.program_id(0) * a.block_shape[0], a.shape[0], gl.num_programs(0) * a.block_shape[0]):
        mbarrier.wait(drained.index(tile & 1), tile >> 1 & 1 ^ 1)
        for k in range(0, a.shape[1], a.block_shape[1]):
            slot = used % full.shape[0]
            mbarrier.wait(full.index(slot), used // full.shape[0] & 1)
            blackwell.tcgen05_mma(
                left.index(slot),
                right.index(slot),
                totals.index(tile & 1),
                use_acc=k > 0,
                mbarriers=[empty.index(slot)],
            )
            used += 1
        blackwell.tcgen05_commit(summed.index(tile & 1))
        tile += 1


@gluon.jit
def drain(c: Map, totals: Totals, summed: Shared, drained: Shared) -> None:
    staging = stages(c, 1).index(0)
    tile = 0
    for row in range(gl.program_id(0) * c.block_shape[0], c.shape[0], gl.num_programs(0) * c.block_shape[0]):
        mbarrier.wait(summed.index(tile & 1), tile >> 1 & 1)
        total = totals.index(tile & 1).load()
        mbarrier.arrive(drained.index(tile & 1))
        store_tile(c, row, 0, staging, total)
        tile += 1
    tma.store_wait(0)


@gluon.jit
def gluon_tensor_memory(a: Map, b: Map, c: Map, STAGES: gl.constexpr) -> None:
    layout: gl.constexpr = blackwell.TensorMemoryLayout(c.block_shape, col_stride=1)
    totals = blackwell.allocate_tensor_memory(gl.float32, [2] + c.block_shape, layout)
    left, right, full, empty = stages(a, STAGES), stages(b, STAGES), barriers(STAGES), barriers(STAGES)
    summed, drained = barriers(2), barriers(2)
    gl.warp_specialize(
        [
            (drain, (c, totals, summed, drained)),
            (multiply, (a, left, right, full, empty, totals, summed, drained)),
            (load_rows, (a, b, left, right, full, empty)),
        ],
        [1, 1],
        [40, 40],
    )


def call() -> Call:
    return Call(gluon_tensor_memory, [1], product_maps((384, 64, 128), (128, 64, 64)), {"STAGES": 3})
