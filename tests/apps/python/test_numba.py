"""numba-cuda beside NumPy."""

import math

import numpy as np
import pytest
from numba import cuda

pytestmark = pytest.mark.filterwarnings("ignore:.*(Grid size|Host array)")

NUMBERS = np.random.default_rng(0).normal(size=(48, 48))


@cuda.jit
def damped(x):
    return math.exp(-abs(x)) * math.sin(x) + x**3


@pytest.mark.parametrize("options", [{}, {"fastmath": True}, {"lineinfo": True}, {"lto": False}], ids=str)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_kernel_with_math_and_a_device_function(dtype, options):
    @cuda.jit(**options)
    def apply(numbers):
        row, column = cuda.grid(2)
        if row < numbers.shape[0] and column < numbers.shape[1]:
            numbers[row, column] = damped(numbers[row, column])

    numbers = cuda.to_device(NUMBERS.astype(dtype))
    apply[(5, 5), (10, 10)](numbers)
    np.testing.assert_allclose(
        numbers.copy_to_host(), np.exp(-abs(NUMBERS)) * np.sin(NUMBERS) + NUMBERS**3, 1e-4, 1e-5
    )


def test_tiled_product_in_shared_memory():
    @cuda.jit
    def multiply(left, right, product):
        tiles = cuda.shared.array((2, 16, 16), np.float64)
        column, row = cuda.grid(2)
        x, y, total = cuda.threadIdx.x, cuda.threadIdx.y, 0.0
        for first in range(0, left.shape[1], 16):
            tiles[0, y, x], tiles[1, y, x] = left[row, first + x], right[first + y, column]
            cuda.syncthreads()
            for k in range(16):
                total += tiles[0, y, k] * tiles[1, k, x]
            cuda.syncthreads()
        product[row, column] = total

    product = np.zeros_like(NUMBERS)
    multiply[(3, 3), (16, 16)](NUMBERS, NUMBERS + 1, product)
    np.testing.assert_allclose(product, NUMBERS @ (NUMBERS + 1), atol=1e-12)


def test_atomics():
    @cuda.jit
    def summarise(numbers, counts, totals):
        x = numbers[cuda.grid(1)]
        cuda.atomic.add(counts, int(abs(x)), 1)
        cuda.atomic.add(totals, 0, x)
        cuda.atomic.max(totals, 1, x)

    counts, totals = np.zeros(8, np.int32), np.zeros(2)
    summarise[48, 48](NUMBERS.ravel(), counts, totals)
    np.testing.assert_array_equal(counts, np.bincount(abs(NUMBERS).astype(int).ravel(), minlength=8))
    np.testing.assert_allclose(totals, [NUMBERS.sum(), NUMBERS.max()])


def test_warp_operations():
    @cuda.jit
    def exchange(rows):
        lane = cuda.laneid
        rows[0, lane] = cuda.shfl_xor_sync(-1, lane, 5)
        rows[1, lane] = cuda.ballot_sync(-1, lane < 3)
        rows[2, lane] = cuda.any_sync(-1, lane == 7)

    rows = np.zeros((3, 32), np.int32)
    exchange[1, 32](rows)
    np.testing.assert_array_equal(rows, [np.arange(32) ^ 5, [7] * 32, [1] * 32])


def test_debug_kernel_raises():
    @cuda.jit(debug=True, opt=False)
    def check(numbers):
        if numbers[0] == 0:
            raise ValueError("zero")

    with pytest.raises(ValueError, match="zero"):
        check[1, 1](np.zeros(1))
