"""A Gluon matmul on a cluster of two CTAs, which split the rows of A and get B by multicast."""

from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import cluster, mbarrier, tma

from export import Call
from gluon_parts import Map, barriers, product_maps, retire, stages, store_tile

TARGETS = ["sm_90a"]


@gluon.jit
def gluon_multicast(a: Map, b: Map, c: Map) -> None:
    layout: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, c.block_shape[1], 16], [[1, 0]])
    row = gl.program_id(0) * c.block_shape[0]
    left, right, loaded = stages(a, 1).index(0), stages(b, 1).index(0), barriers(1)
    total = gl.zeros(c.block_shape, gl.float32, layout)
    for step in range(gl.cdiv(a.shape[1], a.block_shape[1])):
        k = step * a.block_shape[1]
        mbarrier.expect(loaded.index(0), a.nbytes_per_cta + b.nbytes_per_cta)
        tma.async_load(a, [row, k], loaded.index(0), left)
        tma.async_load(b, [k, 0], loaded.index(0), right, multicast=True)
        mbarrier.wait(loaded.index(0), step & 1, deps=[left, right])
        total = hopper.warpgroup_mma(left, right, total)
        cluster.barrier()  # the next multicast overwrites the peer's B too
    retire(loaded)
    store_tile(c, row, 0, stages(c, 1).index(0), total)
    tma.store_wait(0)


def call() -> Call:
    by_rows, whole = [[1, 0]], [[0, 0]]
    maps = product_maps((256, 64, 192), (128, 64, 64), (by_rows, whole, by_rows))
    return Call(gluon_multicast, [2], maps, {"num_ctas": 2})
