"""Compilation and its cache, and tables inside a user's own kernel. Tests that take `cupy` or `cuda` need a GPU."""

import concurrent.futures
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import warptab
from warptab import _compiler, _nvrtc

X = np.float32([0.0, 0.5, 1.25, 2.0, 4.0])
KERNEL = """
extern "C" __global__ void mine(float* out) {
  out[threadIdx.x] = gamma{}(4 * paths<>::uniform<float>(threadIdx.x, 1));
}
"""
SCALE = "template <class T> __global__ void scale(T* x) { *x *= 2; }"


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("WARPTAB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def cuda():
    module = pytest.importorskip("numba.cuda")
    if not module.is_available():
        pytest.skip("Numba finds no GPU")
    return module


def cubin(source=lambda: SCALE, kernel="scale<float>"):
    return _compiler.cubin("scale", source, kernel, 80, _nvrtc.NEWEST_RELEASE, False)


def user_text():
    points = warptab.Sobol(2, like="pytorch", seed=1)
    return warptab.Table(knots=X, data=X**2).cuda_source("gamma") + points.cuda_source("paths") + KERNEL


def test_a_cached_kernel_is_not_compiled_again(nvrtc, cache):
    binary, symbol = cubin()
    assert binary.startswith(b"\x7fELF")
    assert symbol == b"_Z5scaleIfEvPT_"
    assert cubin(source=pytest.fail) == (binary, symbol)
    assert cubin(kernel="scale<double>")[1] == b"_Z5scaleIdEvPT_"


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-9], lambda old: old[:99] + b"?" + old[100:]])
def test_a_damaged_entry_is_replaced(nvrtc, cache, damage):
    first = cubin()
    (entry,) = cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cubin() == first
    assert cubin(source=pytest.fail) == first


def test_an_unwritable_cache_costs_only_time(nvrtc, cache, caplog):
    cache.write_text("a file, where the folder should be")
    assert cubin()[0].startswith(b"\x7fELF")
    assert "set WARPTAB_CACHE" in caplog.text


def test_writers_that_race_leave_one_whole_entry(nvrtc, cache):
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        results = set(pool.map(lambda _: cubin(), range(4)))
    assert results == {cubin(source=pytest.fail)}
    assert len(list(cache.iterdir())) == 1


def test_a_missing_nvrtc_names_the_extra(monkeypatch):
    monkeypatch.setattr(_nvrtc, "_candidates", lambda release: ["no-such-library.so"])
    with pytest.raises(warptab.GpuError, match=r"extra \[cu12\]"):
        _nvrtc._library.__wrapped__(12)


def test_the_text_of_two_tables_compiles_in_one_kernel(nvrtc):
    options = (*warptab.nvrtc_options(), "--gpu-architecture=compute_75")
    assert b".entry mine(" in _nvrtc.compile_ptx(user_text(), options, _nvrtc.NEWEST_RELEASE)


def test_the_text_of_a_distribution_compiles(nvrtc):
    law = warptab.Table(distribution="gamma(2.5, 1)")
    text = law.cuda_source("gamma") + warptab.Sobol(2).cuda_source("paths") + KERNEL
    options = (*warptab.nvrtc_options(), "--gpu-architecture=compute_75")
    assert b".entry mine(" in _nvrtc.compile_ptx(text, options, _nvrtc.NEWEST_RELEASE)


def test_the_text_changes_with_the_table_and_not_with_its_files_afterwards():
    Path("curve.csv").write_text("x,y\n0,1\n2,5\n")
    old = warptab.Table(source="curve.csv")
    text = old.cuda_source("gamma")
    Path("curve.csv").write_text("x,y\n0,1\n2,6\n")
    assert warptab.Table(source="curve.csv").cuda_source("gamma") != text
    assert old.cuda_source("gamma") == text


def test_a_raw_kernel_gives_the_bits_of_the_arrays(cupy):
    out = cupy.empty((64,), "float32")
    cupy.RawKernel(user_text(), "mine", options=warptab.nvrtc_options())((1,), (64,), (out,))
    uniforms = warptab.Sobol(2, like="pytorch", seed=1).random(64)[:, 1]
    assert_array_equal(out.get(), warptab.Table(knots=X, data=X**2)(4 * uniforms))


def test_a_numba_kernel_calls_tables(cuda):
    both = warptab.Table(knots=X, data=np.c_[2 * X, -X]).numba_function()
    coordinate = warptab.Sobol(2, like="scipy", seed=1).numba_function()

    @cuda.jit
    def mine(out):
        i = cuda.grid(1)
        out[i, 0], out[i, 1] = both(coordinate(i, 1))

    out = cuda.device_array((64, 2))
    mine[1, 64](out)
    assert_allclose(out.copy_to_host(), np.outer(stats.qmc.Sobol(2, seed=1).random(64)[:, 1], [2, -1]), rtol=1e-6)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_numba_kernel_draws_what_an_array_of_its_type_gives(cuda, dtype):
    law = warptab.Table(distribution="student_t(4)")
    quantile = law.numba_function()

    @cuda.jit
    def mine(numbers):
        numbers[cuda.grid(1)] = quantile(numbers[cuda.grid(1)])

    uniforms = np.array([0, 1e-12, 0.3, 1], dtype)
    numbers = cuda.to_device(uniforms)
    mine[1, 4](numbers)
    assert_array_equal(numbers.copy_to_host(), law(uniforms))


def test_cupy_arrays_may_run_backwards(cupy):
    x = cupy.asarray(X)
    warptab.Table(knots=X, data=2 * X)(x[:4][::-1], out=x[1:])
    assert_array_equal(x.get()[1:], 2 * X[:4][::-1])


def test_work_goes_on_the_current_stream_and_into_a_graph(cupy):
    table = warptab.Table(knots=X, data=2 * X)
    x = cupy.asarray(X)
    out = cupy.asarray(0 * X)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        table(x, out=out)
        graph = stream.end_capture()
        assert_array_equal(out.get(), 0 * X)
        graph.launch()
        assert_array_equal(out.get(), 2 * X)


def test_arrays_on_two_devices_are_refused():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("PyTorch finds no GPU")
    with pytest.raises(warptab.Error, match="one array is on GPU 0 and another on the CPU"):
        warptab.Table(knots=[X, X], data=np.outer(X, X))(torch.zeros(2, device="cuda:0"), torch.zeros(2))
