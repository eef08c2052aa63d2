"""A Gluon matmul in which a pair of CTAs shares each tcgen05.mma, each holding half of A and half of B."""

from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia import blackwell
from triton.experimental.gluon.language.nvidia.blackwell import mbarrier, tma

from export import Call
from gluon_parts import Map, barriers, product_maps, retire, stages, store_tile

TARGETS = ["sm_100a"]


@gluon.jit
def gluon_pair(a: Map, b: Map, c: Map, STAGES: gl.constexpr) -> None:
    half: gl.constexpr = (c.block_shape[0] // 2, c.block_shape[1])
    layout: gl.constexpr = blackwell.TensorMemoryLayout(half, col_stride=1, cga_layout=[[1, 0]], two_ctas=True)
    total = blackwell.allocate_tensor_memory(gl.float32, c.block_shape, layout)
    row = gl.program_id(0) * c.block_shape[0]
    left, right = stages(a, STAGES), stages(b, STAGES)
    full, empty, summed = barriers(STAGES, paired=True), barriers(STAGES), barriers(1)
    for step in range(gl.cdiv(a.shape[1], a.block_shape[1])):
        slot, lap, k = step % STAGES, step // STAGES & 1, step * a.block_shape[1]
        mbarrier.wait(empty.index(slot), lap ^ 1)
        mbarrier.expect(full.index(slot), a.nbytes_per_cta + b.nbytes_per_cta)
        tma.async_load(a, [row, k], full.index(slot), left.index(slot))
        tma.async_load(b, [k, 0], full.index(slot), right.index(slot))
        mbarrier.wait(full.index(slot), lap)
        blackwell.tcgen05_mma(
            left.index(slot), right.index(slot), total, use_acc=step > 0, mbarriers=[empty.index(slot)]
        )
    blackwell.tcgen05_commit(summed.index(0))
    mbarrier.wait(summed.index(0), 0, deps=[left, right])
    store_tile(c, row, 0, stages(c, 1).index(0), total.load())
    tma.store_wait(0)
    retire(full)
    retire(empty)
    retire(summed)


def call() -> Call:
    by_rows, by_columns = [[1, 0]], [[0, 1]]
    maps = product_maps((256, 64, 160), (256, 64, 32), (by_rows, by_columns, by_rows))
    return Call(gluon_pair, [1], maps, {"STAGES": 2, "num_ctas": 2})
