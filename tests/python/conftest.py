"""A test that takes `place` runs for each array library and device that this machine has."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import warptab
from warptab import _nvrtc


class Place:
    def __init__(self, library, device):
        self.module = pytest.importorskip(library)
        self.library = library
        self.device = device
        self.keywords = {"library": library, "device": device}
        if library == "jax":
            self.module.config.update("jax_enable_x64", True)
        try:
            self.example = warptab.Sobol(1).random(0, **self.keywords)
        except warptab.GpuError as error:
            pytest.skip(str(error))

    def put(self, numbers):
        numbers = np.array(numbers)
        if self.library == "torch":
            return self.module.from_numpy(numbers).to(self.device)
        if self.library == "jax":
            return self.module.device_put(numbers, self.example.device)
        return self.module.asarray(numbers)

    def get(self, array):
        """The numbers of a result, which must be of this library and on this device."""
        assert type(array) is type(self.example)
        assert self.library == "numpy" or array.device == self.example.device
        if self.library == "torch":
            return array.cpu().numpy()
        return array.get() if self.library == "cupy" else np.asarray(array)


PLACES = ["numpy-cpu", "torch-cpu", "jax-cpu", "torch-cuda", "cupy-cuda", "jax-cuda"]


@pytest.fixture(params=PLACES)
def place(request):
    return Place(*request.param.split("-"))


@pytest.fixture(params=[name for name in PLACES if "jax" not in name])
def writable_place(request):
    return Place(*request.param.split("-"))


@pytest.fixture
def cupy():
    return Place("cupy", "cuda").module


@pytest.fixture
def nvrtc():
    try:
        _nvrtc.compile_ptx("", [], _nvrtc.NEWEST_RELEASE)
    except warptab.GpuError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def kernel_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("kernels")


@pytest.fixture(autouse=True)
def own_folders(monkeypatch, tmp_path, kernel_cache):
    monkeypatch.setenv("WARPTAB_CACHE", str(kernel_cache))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the warptab program of this package."""

    def run(*arguments):
        program = Path(warptab.__file__).parent / "bin" / "warptab"
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)

    return run


@pytest.fixture
def printed(command):
    """The numbers that a command prints, with a row for each line."""

    def run(*arguments):
        finished = command(*arguments)
        assert finished.returncode == 0, finished.stderr
        return np.loadtxt(finished.stdout.splitlines(), delimiter=",", ndmin=2)

    return run
