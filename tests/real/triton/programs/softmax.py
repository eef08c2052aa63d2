"""A base-2 softmax of ragged rows, in which each program takes several rows through a pipelined loop."""

import numpy as np
import triton
import triton.language as tl

from data import given, integers, result
from export import Call

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def softmax(scores: tl.tensor, weights: tl.tensor, rows: tl.int32, width: tl.int32, BLOCK: tl.constexpr) -> None:
    column = tl.arange(0, BLOCK)
    inside = column < width
    for row in tl.range(tl.program_id(0), rows, tl.num_programs(0), num_stages=2):
        score = tl.load(scores + row * width + column, mask=inside, other=float("-inf"))
        power = tl.exp2(score - tl.max(score))
        tl.store(weights + row * width + column, tl.div_rn(power, tl.sum(power)), mask=inside)


def call() -> Call:
    rows, width = 7, 400
    scores = integers(1, (rows, width), -6, 6) + integers(2, (rows, 1), -50, 50)
    powers = np.exp2(scores - scores.max(axis=1, keepdims=True)).astype(np.float32)
    weights = powers / powers.sum(axis=1, keepdims=True)
    return Call(softmax, [2], [given(scores, np.float32), result(weights, np.float32), rows, width], {"BLOCK": 512})
