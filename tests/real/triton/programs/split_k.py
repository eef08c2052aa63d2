"""A split-K matmul fed by cp.async, whose programs add their parts to C under a spin lock."""

import numpy as np
import triton
import triton.language as tl

from data import product
from export import Array, Call, Tensor

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def split_k(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    lock: tl.tensor,
    parts_done: tl.tensor,
    depth: tl.int32,
    TILE: tl.constexpr,
    STEP: tl.constexpr,
) -> None:
    side, inner = tl.arange(0, TILE), tl.arange(0, STEP)
    part = tl.zeros((TILE, TILE), tl.float32)
    for k in range(tl.program_id(0) * STEP, depth, tl.num_programs(0) * STEP):
        left = tl.load(a + side[:, None] * depth + (tl.multiple_of(k, STEP) + inner)[None, :])
        right = tl.load(b + (k + inner)[:, None] * TILE + side[None, :])
        part = tl.dot(left, right, part)

    tile = c + side[:, None] * TILE + side[None, :]
    while tl.atomic_cas(lock, 0, 1, sem="acquire") != 0:
        pass
    earlier = tl.load(parts_done)
    if earlier > 0:
        part += tl.load(tile)
    tl.store(tile, part)
    tl.debug_barrier()
    tl.store(parts_done, earlier + 1)
    tl.atomic_xchg(lock, 0, sem="release")


def call() -> Call:
    parts, depth = 3, 384
    zero: Array = np.zeros(1, np.int32)
    arguments = [*product(64, 64, depth, np.float16, np.float32), Tensor(zero, zero), Tensor(zero, zero + parts), depth]
    return Call(split_k, [parts], arguments, {"TILE": 64, "STEP": 32})
