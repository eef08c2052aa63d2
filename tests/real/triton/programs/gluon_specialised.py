"""A persistent Gluon matmul in which one warp loads and a warpgroup multiplies, with registers moved between them."""

from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import mbarrier, tma

from export import Call
from gluon_parts import Map, Shared, barriers, load_rows, product_maps, retire, stages, store_tile

TARGETS = ["sm_90a"]


@gluon.jit
def multiply(c: Map, depth: gl.tensor, left: Shared, right: Shared, full: Shared, empty: Shared) -> None:
    layout: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, c.block_shape[1], 16])
    staging = stages(c, 1).index(0)
    used = 0
    for row in range(gl.program_id(0) * c.block_shape[0], c.shape[0], gl.num_programs(0) * c.block_shape[0]):
        total = gl.zeros(c.block_shape, gl.float32, layout)
        for _ in range(0, depth, left.shape[2]):
            slot = used % full.shape[0]
            mbarrier.wait(full.index(slot), used // full.shape[0] & 1)
            total = hopper.warpgroup_mma(left.index(slot), right.index(slot), total)
            mbarrier.arrive(empty.index(slot))
            used += 1
        store_tile(c, row, 0, staging, total)
    tma.store_wait(0)


@gluon.jit
def gluon_specialised(a: Map, b: Map, c: Map, STAGES: gl.constexpr) -> None:
    left, right, full, empty = stages(a, STAGES), stages(b, STAGES), barriers(STAGES), barriers(STAGES)
    gl.warp_specialize(
        [(multiply, (c, a.shape[1], left, right, full, empty)), (load_rows, (a, b, left, right, full, empty))],
        [1],
        [40],
    )
    retire(full)
    retire(empty)


def call() -> Call:
    return Call(gluon_specialised, [2], product_maps((192, 64, 192), (64, 64, 64)), {"STAGES": 2, "maxnreg": 128})
