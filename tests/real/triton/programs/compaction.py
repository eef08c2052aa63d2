"""Stream compaction in one pass: programs draw tickets, sort their block, and chain their offsets through flags."""

import numpy as np
import triton
import triton.language as tl

from data import exactly, given, integers, result
from export import Call, Tensor

TARGETS = ["sm_90a", "sm_100a"]


@triton.jit
def compaction(
    values: tl.tensor,
    kept: tl.tensor,
    counts: tl.tensor,
    tickets: tl.tensor,
    ends: tl.tensor,
    ready: tl.tensor,
    BLOCK: tl.constexpr,
    BINS: tl.constexpr,
) -> None:
    # A program waits only for lower tickets, whose holders are already running.
    block = tl.atomic_add(tickets, 1, sem="relaxed")
    value = tl.sort(tl.load(values + block * BLOCK + tl.arange(0, BLOCK)))
    tl.atomic_add(counts + tl.arange(0, BINS), tl.histogram(value % BINS, BINS), sem="relaxed")
    odd = value & 1
    start = 0
    if block > 0:
        while tl.atomic_add(ready + block - 1, 0, sem="acquire") == 0:
            pass
        start = tl.load(ends + block - 1)
    tl.store(ends + block, start + tl.sum(odd))
    tl.atomic_xchg(ready + block, 1, sem="release")
    tl.store(kept + start + tl.cumsum(odd) - 1, value, mask=odd == 1)


def call() -> Call:
    blocks, block, bins = 4, 256, 32
    values = integers(1, (blocks, block), 0, 9999)
    ordered = np.sort(values, axis=1)
    counts = Tensor(np.zeros(bins, np.int32), exactly(np.bincount(values.ravel() % bins), np.int32))
    state = [Tensor(np.zeros(size, np.int32)) for size in (1, blocks, blocks)]
    arguments = [given(values, np.int32), result(ordered[ordered % 2 == 1], np.int32), counts, *state]
    return Call(compaction, [blocks], arguments, {"BLOCK": block, "BINS": bins})
