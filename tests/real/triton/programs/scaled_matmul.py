"""A matmul of 4-bit floats, in which each 32 elements of a row share a power of two."""

import numpy as np
import triton
import triton.language as tl
from ml_dtypes import float4_e2m1fn

from data import exactly, given, integers, result
from export import Array, Call, Tensor

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def scaled_matmul(
    a: tl.tensor,
    a_scales: tl.tensor,
    b: tl.tensor,
    b_scales: tl.tensor,
    c: tl.tensor,
    DEPTH: tl.constexpr,
    TILE: tl.constexpr,
    STEP: tl.constexpr,
) -> None:
    side = tl.arange(0, TILE)
    total = tl.zeros((TILE, TILE), tl.float32)
    for step in range(DEPTH // STEP):
        pairs = side[:, None] * (DEPTH // 2) + step * (STEP // 2) + tl.arange(0, STEP // 2)[None, :]
        groups = side[:, None] * (DEPTH // 32) + step * (STEP // 32) + tl.arange(0, STEP // 32)[None, :]
        left, right = tl.load(a + pairs), tl.load(b + pairs).T
        total = tl.dot_scaled(
            left, tl.load(a_scales + groups), "e2m1", right, tl.load(b_scales + groups), "e2m1", total
        )
    tl.store(c + side[:, None] * TILE + side[None, :], total)


def operand(seed: int, rows: int, depth: int) -> tuple[Tensor, Tensor, Array]:
    """Packed elements, their biased exponents, and the values that they stand for."""
    elements, exponents = integers(seed, (rows, depth), -4, 4), integers(seed + 1, (rows, depth // 32), -2, 2)
    codes = exactly(elements, float4_e2m1fn).view(np.uint8)
    values = elements * np.exp2(exponents).repeat(32, axis=1)
    return Tensor(codes[:, ::2] | codes[:, 1::2] << 4), given(exponents + 127, np.uint8), values


def call() -> Call:
    tile, depth = 128, 256
    (*a, left), (*b, right) = operand(1, tile, depth), operand(3, tile, depth)
    sizes = {"DEPTH": depth, "TILE": tile, "STEP": 128, "num_stages": 2}
    return Call(scaled_matmul, [1], [*a, *b, result(left @ right.T, np.float32)], sizes)
