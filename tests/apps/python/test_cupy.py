"""CuPy beside NumPy."""

import cupy
import numpy as np
import pytest

RANDOM = np.random.default_rng(0)
MATRIX = RANDOM.normal(size=(37, 37))
LONG = RANDOM.normal(size=50_001)

EXPRESSIONS = {
    "elementwise": lambda xp, a, v: xp.where(a > 0, xp.sqrt(xp.abs(a)), xp.sin(a) * a.T) + v[:37] ** 2,
    "half": lambda xp, a, v: (v.astype("float32").astype("float16") * 2).astype(v.dtype),
    "complex": lambda xp, a, v: xp.exp(a * 1j).conj() / (2 + a * 1j),
    "integers": lambda xp, a, v: (xp.arange(1000) * 7919 - 400) // 13 % 31,
    "sum": lambda xp, a, v: v.sum(),
    "sum along an axis": lambda xp, a, v: a.sum(axis=0),
    "argmax": lambda xp, a, v: v.argmax(),
    "deviation": lambda xp, a, v: a.std(axis=1),
    "cumsum": lambda xp, a, v: xp.cumsum(v[:3000]),
    "mask": lambda xp, a, v: v[v > 1],
    "histogram": lambda xp, a, v: xp.bincount((xp.abs(v) * 4).astype("int32")),
    "sort": lambda xp, a, v: xp.sort(v),
    "argsort": lambda xp, a, v: xp.argsort(a, axis=1),
    "product": lambda xp, a, v: a @ a.T,
    "solve": lambda xp, a, v: xp.linalg.solve(a + 20 * xp.eye(37, dtype=a.dtype), v[:37]),
    "cholesky": lambda xp, a, v: xp.linalg.cholesky(a @ a.T + xp.eye(37, dtype=a.dtype)),
    "singular values": lambda xp, a, v: xp.linalg.svd(a, compute_uv=False),
    "eigenvalues": lambda xp, a, v: xp.linalg.eigvalsh(a + a.T),
    "qr": lambda xp, a, v: xp.abs(xp.linalg.qr(a)[1]),
    "fft": lambda xp, a, v: xp.fft.fft(v[:1000]),
    "real fft and back": lambda xp, a, v: xp.fft.irfft2(xp.fft.rfft2(a) * 2, a.shape),
}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", EXPRESSIONS)
def test_matches_numpy(name, dtype):
    inputs = MATRIX.astype(dtype), LONG.astype(dtype)
    got = EXPRESSIONS[name](cupy, *map(cupy.asarray, inputs)).get()
    tolerance = 1e-3 if dtype == "float32" else 1e-10
    np.testing.assert_allclose(got, EXPRESSIONS[name](np, *inputs), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("backend", ["nvrtc", "nvcc"])
def test_raw_kernel(backend):
    source = """extern "C" __global__ void reverse(double* rows) {
      __shared__ double row[37];
      row[threadIdx.x] = rows[37 * blockIdx.x + threadIdx.x];
      __syncthreads();
      rows[37 * blockIdx.x + threadIdx.x] = row[36 - threadIdx.x];
    }"""
    rows = cupy.asarray(MATRIX)
    cupy.RawKernel(source, "reverse", backend=backend)((37,), (37,), (rows,))
    np.testing.assert_array_equal(rows.get(), MATRIX[:, ::-1])


@pytest.mark.parametrize("make_source", [cupy.random.RandomState, cupy.random.default_rng])
def test_random_numbers_repeat_and_have_their_moments(make_source):
    numbers = make_source(5).standard_normal(100_000).get()
    np.testing.assert_array_equal(numbers, make_source(5).standard_normal(100_000).get())
    np.testing.assert_allclose([numbers.mean(), numbers.var(), (numbers**4).mean() / 3], [0, 1, 1], atol=0.05)
