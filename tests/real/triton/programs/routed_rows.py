"""A matmul whose rows are gathered from, and scattered to, the places that an index names."""

import numpy as np
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

from data import given, integers, result
from export import Call

TARGETS = ["sm_100a"]


@triton.jit
def routed_rows(
    a: tl.tensor_descriptor,
    b: tl.tensor_descriptor,
    c: tl.tensor_descriptor,
    sources: tl.tensor,
    targets: tl.tensor,
    ROWS: tl.constexpr,
) -> None:
    at = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    rows = tl.load(sources + at)
    total = tl.zeros((ROWS, c.block_shape[1]), tl.float32)
    for k in range(0, a.shape[1], a.block_shape[1]):
        total = tl.dot(a.gather(rows, k), b.load([k, 0]), total)
    c.scatter(total.to(c.dtype), tl.load(targets + at), 0)


def call() -> Call:
    tokens, routed, depth, width = 50, 128, 192, 64
    a, b = integers(1, (tokens, depth)), integers(2, (depth, width))
    sources, targets = integers(3, (routed,), 0, tokens - 1), np.random.default_rng(4).permutation(routed)
    c = (a[sources] @ b)[np.argsort(targets)]
    tensors = [given(a, np.float16), given(b, np.float16), result(c, np.float16)]
    maps = map(TensorDescriptor.from_tensor, tensors, ([1, 64], [64, width], [1, width]))
    return Call(routed_rows, [2], [*maps, given(sources, np.int32), given(targets, np.int32)], {"ROWS": 64})
