"""A residual addition and a layer norm in bf16, whose programs add up column totals with atomics."""

import numpy as np
import triton
import triton.language as tl
from ml_dtypes import bfloat16

from data import exactly, given, integers, result
from export import Call, Tensor

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def layer_norm(
    x: tl.tensor,
    residual: tl.tensor,
    gain: tl.tensor,
    y: tl.tensor,
    totals: tl.tensor,
    ROWS: tl.constexpr,
    WIDTH: tl.constexpr,
) -> None:
    column = tl.arange(0, WIDTH)
    at = (tl.program_id(0) * ROWS + tl.arange(0, ROWS))[:, None] * WIDTH + column[None, :]
    value = (tl.load(x + at) + tl.load(residual + at)).to(tl.float32)
    centred = value - tl.sum(value, 1, keep_dims=True) / WIDTH
    normal = centred * tl.rsqrt(tl.sum(centred * centred, 1, keep_dims=True) / WIDTH)
    tl.store(y + at, normal * tl.load(gain + column)[None, :])
    tl.atomic_add(totals + column, tl.sum(normal, 0), sem="relaxed")


def call() -> Call:
    rows, width = 12, 512
    # Each row is a shuffle of values with mean 0 and variance 1, scaled by a power of two and shifted.
    normal = np.random.default_rng(1).permuted(np.tile([-2, -1, 0, 0, 0, 1, 1, 1], (rows, width // 8)), axis=1)
    value = normal * 2 ** integers(2, (rows, 1), 0, 3) + integers(3, (rows, 1), -9, 9)
    residual, gain = integers(4, (rows, width)), integers(5, (width,), 1, 5)
    inputs = [given(values, bfloat16) for values in (value - residual, residual, gain)]
    totals = Tensor(np.zeros(width, np.float32), exactly(normal.sum(axis=0), np.float32))
    return Call(layer_norm, [3], [*inputs, result(normal * gain, bfloat16), totals], {"ROWS": 4, "WIDTH": width})
