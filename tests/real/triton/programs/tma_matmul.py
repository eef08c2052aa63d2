"""A matmul with ragged edges, which the compiler pipelines over tensor maps made on the host."""

import numpy as np
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

from data import product
from export import Call

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def tma_matmul(a: tl.tensor_descriptor, b: tl.tensor_descriptor, c: tl.tensor_descriptor) -> None:
    row, column = tl.program_id(0) * c.block_shape[0], tl.program_id(1) * c.block_shape[1]
    total = tl.zeros(c.block_shape, tl.float32)
    for k in range(0, a.shape[1], a.block_shape[1]):
        total = tl.dot(a.load([row, k]), b.load([k, column]), total)
    c.store([row, column], total.to(c.dtype))


def call() -> Call:
    tensors = product(200, 56, 328, np.float16, np.float16)
    maps = map(TensorDescriptor.from_tensor, tensors, ([128, 64], [64, 64], [128, 64]))
    return Call(tma_matmul, [2, 1], list(maps), {"num_stages": 3})
