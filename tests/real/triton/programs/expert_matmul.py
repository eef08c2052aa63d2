"""A persistent fp8 matmul over experts with uneven token counts, which makes its tensor maps on the device."""

import numpy as np
import triton
import triton.language as tl
from ml_dtypes import float8_e4m3fn

from data import given, integers, result
from export import Call

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def expert_matmul(
    tokens: tl.tensor,
    weights: tl.tensor,
    out: tl.tensor,
    starts: tl.tensor,
    experts: tl.int32,
    depth: tl.int32,
    TILE: tl.constexpr,
) -> None:
    for expert in range(tl.program_id(0), experts, tl.num_programs(0)):
        first = tl.load(starts + expert)
        count = tl.load(starts + expert + 1) - first
        a = tl.make_tensor_descriptor(tokens + first * depth, [count, depth], [depth, 1], [TILE, TILE])
        b = tl.make_tensor_descriptor(weights + expert * TILE * depth, [TILE, depth], [depth, 1], [TILE, TILE])
        c = tl.make_tensor_descriptor(out + first * TILE, [count, TILE], [TILE, 1], [TILE, TILE])
        for row in range(0, count, TILE):
            total = tl.zeros((TILE, TILE), tl.float32)
            for k in range(0, depth, TILE):
                total = tl.dot(a.load([row, k]), b.load([0, k]).T, total)
            c.store([row, 0], total.to(tl.float16))


def call() -> Call:
    starts, depth, tile = np.array([0, 20, 100, 137]), 256, 64
    experts = len(starts) - 1
    tokens, weights = integers(1, (starts[-1], depth), -2, 2), integers(2, (experts, tile, depth), -2, 2)
    out = np.concatenate([part @ weight.T for part, weight in zip(np.split(tokens, starts[1:-1]), weights)])
    tensors = [given(tokens, float8_e4m3fn), given(weights, float8_e4m3fn), result(out, np.float16)]
    return Call(expert_matmul, [2], [*tensors, given(starts, np.int32), experts, depth], {"TILE": tile})
