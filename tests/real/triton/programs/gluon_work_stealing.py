"""A Gluon transposition whose CTAs take over the tiles of those that have not started, by cluster launch control."""

import numpy as np
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia.blackwell import clc, mbarrier, tma

from data import given, integers, result
from export import Call
from gluon_parts import Map, barriers, retire, stages, store_tile, tensor_map

TARGETS = ["sm_100a"]


@gluon.jit
def gluon_work_stealing(source: Map, target: Map) -> None:
    layout: gl.constexpr = gl.BlockedLayout([1, 4], [4, 8], [4, 1], [1, 0])
    incoming, outgoing = stages(source, 1).index(0), stages(target, 1).index(0)
    answer = gl.allocate_shared_memory(gl.int64, [2], gl.SwizzledSharedLayout(1, 1, 1, [0]))
    loaded, answered = barriers(1), barriers(1)
    tile, phase, more = gl.program_id(0), 0, gl.to_tensor(True)
    while more:
        mbarrier.expect(answered.index(0), 16)
        clc.try_cancel(answer, answered.index(0))
        mbarrier.expect(loaded.index(0), source.nbytes_per_cta)
        tma.async_load(source, [tile * source.block_shape[0], 0], loaded.index(0), incoming)
        mbarrier.wait(loaded.index(0), phase)
        store_tile(target, 0, tile * source.block_shape[0], outgoing, incoming.permute([1, 0]).load(layout))
        mbarrier.wait(answered.index(0), phase)
        stolen = clc.load_result(answer)
        more = stolen.is_canceled()
        if more:
            tile = stolen.program_id(0)
        phase ^= 1
    tma.store_wait(0)
    retire(loaded)
    retire(answered)


def call() -> Call:
    tiles, side = 5, 32
    values = integers(1, (tiles * side, side), -9999, 9999)
    maps = [tensor_map(tensor, [side, side]) for tensor in (given(values, np.float32), result(values.T, np.float32))]
    return Call(gluon_work_stealing, [tiles], maps)
