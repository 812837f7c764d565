"""What the package asks of the driver, with NVRTC itself but no GPU. The kernels' results are the other tests' part."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

MOCK = Path(__file__).with_name("mock_gpu")
START = "import arrays, numpy as np, warptab\nX = np.float32([0, 0.5, 1.25, 2, 4])\nmany = np.empty(2**24, 'f')\n"

pytestmark = pytest.mark.usefixtures("nvrtc")


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    subprocess.check_call(["cc", "-shared", "-fPIC", MOCK / "driver.c", "-o", folder / "libcuda.so.1"])
    return folder


@pytest.fixture
def run(driver):
    """The lines that a script and the driver print."""

    def lines(script, **variables):
        for name, first in (("PYTHONPATH", MOCK), ("LD_LIBRARY_PATH", driver)):
            variables[name] = os.pathsep.join(filter(None, [str(first), os.environ.get(name)]))
        environment = {**os.environ, **variables}
        command = [sys.executable, "-c", START + script]
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    return lines


@pytest.mark.parametrize(
    ("call", "kernel", "stages"),
    [
        ("Sobol(3, like='scipy', seed=1).random(100)", "fill_kernel", False),
        ("Sobol(1, scramble='owen').random(1024, dtype='uint32')", "aligned_fill_kernel", False),
        ("Sobol(2, like='quantlib-burley').random(9)", "shuffled_fill_kernel", False),
        ("Sobol(32).random(2**20, distribution='normal')", "staged_fill_kernel", True),
        ("Sobol(32).random(2**20, distribution='gamma(2, 1)')", "staged_fill_kernel", True),
        ("Table(distribution='poisson(3)')(X)", "quantile_kernel", False),
        ("Table(knots=X, data=X, interpolation='pchip')(X)", "packed_kernel", False),
        ("Table(formula='erf(x)', domain=[0, 4], tolerance=1e-6)(many)", "packed_kernel", True),
        ("Table(data=np.arange(9))(np.arange(4))", "strided_kernel", False),
        ("Table(knots=[X, X], data=np.outer(X, X)).with_gradient(X.astype('f2')[:, None], 1)", "strided_kernel", False),
    ],
)
def test_each_kind_of_call_compiles_its_kernel_and_starts_it_on_the_callers_stream(run, call, kernel, stages):
    (launch,) = run("warptab." + call)
    name, shared_bytes, stream = launch.split()
    assert re.search(rf"\d{kernel}I", name)
    assert (int(shared_bytes) > 0, stream) == (stages, "7")


def test_new_values_seeds_and_dimensions_need_no_compiler_in_a_later_process(run, tmp_path):
    script = """
warptab.Sobol({0}, like="pytorch", seed={0}).random(99)
warptab.Sobol({0}, scramble="owen", seed={0}).random(99)
warptab.Table(knots=X, data={0} * X)(X)
import sys; print("compiled:", "warptab._nvrtc" in sys.modules)
"""
    cache = str(tmp_path / "cache")
    assert "compiled: True" in run(script.format(2), WARPTAB_CACHE=cache)
    assert "compiled: False" in run(script.format(30), WARPTAB_CACHE=cache)


@pytest.mark.parametrize(("stream", "waits"), [(7, 1), (99, 0)], ids=["plain", "capturing"])
def test_dropped_engines_are_released_together_and_never_during_a_capture(run, stream, waits):
    script = f"arrays.STREAM = {stream}\nfor seed in range(300): warptab.Sobol(2, like='scipy', seed=seed).random(3)"
    assert run(script).count("wait") == waits


def test_a_missing_gpu_is_an_exception_and_takes_no_points(run):
    script = """
engine = warptab.Sobol(2)
try:
    engine.random(3)
except warptab.GpuError as error:
    print(error, engine.position)
"""
    assert run(script, MOCK_HAS_NO_GPU="1") == ["there is no usable GPU: no device is detected 0"]
