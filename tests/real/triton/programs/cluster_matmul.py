"""An int8 matmul and the maximum of each row and column, with one program spread over a cluster of two CTAs."""

import numpy as np
import triton
import triton.language as tl

from data import given, integers, result
from export import Call

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def cluster_matmul(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    peaks: tl.tensor,
    depth: tl.int32,
    TILE: tl.constexpr,
    STEP: tl.constexpr,
) -> None:
    side, inner = tl.arange(0, TILE), tl.arange(0, STEP)
    total = tl.zeros((TILE, TILE), tl.int32)
    for step in range(depth // STEP):
        at = side[:, None] * depth + step * STEP + inner[None, :]
        total = tl.dot(tl.load(a + at), tl.load(b + at).T, total, out_dtype=tl.int32)
    tl.store(c + side[:, None] * TILE + side[None, :], total)
    tl.store(peaks + side, tl.max(total, 0))
    tl.store(peaks + TILE + side, tl.max(total, 1))


def call() -> Call:
    tile, depth = 128, 256
    a, b = integers(1, (tile, depth), -128, 127), integers(2, (tile, depth), -128, 127)
    c = a @ b.T
    peaks = np.stack([c.max(axis=0), c.max(axis=1)])
    arguments = [given(a, np.int8), given(b, np.int8), result(c, np.int32), result(peaks, np.int32), depth]
    return Call(cluster_matmul, [1], arguments, {"TILE": tile, "STEP": 64, "num_ctas": 2})
