"""Causal attention with an online base-2 softmax, over tensor maps.

Scores are small integers, so each weight is a power of two and each sum is exact. The one division is IEEE's.
"""

import numpy as np
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

from data import given, integers, result
from export import Call

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def attention(q: tl.tensor_descriptor, k: tl.tensor_descriptor, v: tl.tensor_descriptor, out: tl.tensor) -> None:
    QUERIES: tl.constexpr = q.block_shape[0]
    KEYS: tl.constexpr = k.block_shape[0]
    HEAD: tl.constexpr = v.block_shape[1]
    first = tl.program_id(0) * QUERIES
    position = first + tl.arange(0, QUERIES)
    queries = q.load([first, 0])
    peak = tl.full((QUERIES,), float("-inf"), tl.float32)
    mass = tl.zeros((QUERIES,), tl.float32)
    mix = tl.zeros((QUERIES, HEAD), tl.float32)
    for key in range(0, first + QUERIES, KEYS):
        score = tl.dot(queries, k.load([key, 0]).T)
        score = tl.where(key + tl.arange(0, KEYS)[None, :] <= position[:, None], score, float("-inf"))
        higher = tl.maximum(peak, tl.max(score, 1))
        weight, fade = tl.exp2(score - higher[:, None]), tl.exp2(peak - higher)
        mass = mass * fade + tl.sum(weight, 1)
        mix = tl.dot(weight.to(tl.float16), v.load([key, 0]), mix * fade[:, None])
        peak = higher
    tl.store(out + position[:, None] * HEAD + tl.arange(0, HEAD)[None, :], tl.div_rn(mix, mass[:, None]))


def call() -> Call:
    length, head = 192, 64
    # Five entries of each query are 1, so scores lie between -5 and 5.
    q = np.random.default_rng(1).permuted(np.tile(np.arange(head) < 5, (length, 1)), axis=1).astype(int)
    k, v = integers(2, (length, head), -1, 1), integers(3, (length, head))
    weights = np.tril(np.exp2(q @ k.T))
    out = (weights @ v).astype(np.float32) / weights.sum(axis=1, keepdims=True).astype(np.float32)
    blocks = ([64, head], [32, head], [32, head])
    maps = [TensorDescriptor.from_tensor(given(values, np.float16), block) for values, block in zip((q, k, v), blocks)]
    return Call(attention, [length // 64], [*maps, result(out, np.float32)], {"num_stages": 2})
