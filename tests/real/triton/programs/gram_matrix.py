"""A tf32 Gram matrix, to which each program adds the part of its columns by a tensor reduction."""

import numpy as np
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

from data import exactly, given, integers
from export import Call, Tensor

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def gram_matrix(x: tl.tensor_descriptor, gram: tl.tensor_descriptor) -> None:
    total = tl.zeros(gram.block_shape, tl.float32)
    for k in range(tl.program_id(0) * x.block_shape[1], x.shape[1], tl.num_programs(0) * x.block_shape[1]):
        columns = x.load([0, k])
        total = tl.dot(columns, columns.T, total)
    gram.atomic_add([0, 0], total)


def call() -> Call:
    rows = 64
    x, start = integers(1, (rows, 384), -99, 99), integers(2, (rows, rows))
    gram = Tensor(exactly(start, np.float32), exactly(start + x @ x.T, np.float32))
    maps = map(TensorDescriptor.from_tensor, (given(x, np.float32), gram), ([rows, 32], [rows, rows]))
    return Call(gram_matrix, [3], list(maps))
