"""Inputs on which every order of summation gives the same bits, and outputs that must match them."""

import numpy as np
import numpy.typing as npt

from export import Array, Tensor


def integers(seed: int, shape: tuple[int, ...], low: int = -3, high: int = 3) -> Array:
    """From `low` to `high`, both included."""
    return np.random.default_rng(seed).integers(low, high + 1, shape)


def exactly(values: Array, dtype: npt.DTypeLike) -> Array:
    converted = values.astype(dtype)
    assert np.array_equal(converted.astype(np.float64), values), "a value is not exactly representable"
    return converted


def given(values: Array, dtype: npt.DTypeLike) -> Tensor:
    return Tensor(exactly(values, dtype))


def result(values: Array, dtype: npt.DTypeLike) -> Tensor:
    """Starts as poison, and should end as `values`."""
    expected = exactly(values, dtype)
    return Tensor(np.full(expected.nbytes, 0xA5, np.uint8).view(dtype).reshape(values.shape), expected)


def product(m: int, n: int, k: int, dtype: npt.DTypeLike, result_dtype: npt.DTypeLike) -> tuple[Tensor, Tensor, Tensor]:
    """A of m by k, B of k by n, and C for their product."""
    a, b = integers(1, (m, k)), integers(2, (k, n))
    return given(a, dtype), given(b, dtype), result(a @ b, result_dtype)
