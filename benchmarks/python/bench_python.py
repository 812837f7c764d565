#!/usr/bin/env python3
"""Times the Python package beside NumPy, SciPy, PyTorch, CuPy and JAX, and prints a CSV row for each shape.

Times are wall clock, and include the result's allocation and the wait for the GPU. A row is skipped where its libraries
or a GPU are missing. --benchmark_filter=PATTERN keeps the rows whose "CASE/SHAPE" it matches.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import itertools
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

# The package lies beside bin/, in the build tree and in the folder that ./dev bench makes.
PACKAGES = str(Path(__file__).parents[1] / "python")
sys.path.insert(0, PACKAGES)
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

Work = Callable[[], Any]
need = importlib.import_module


class Row(NamedTuple):
    peer: str
    peer_seconds: float
    warptab_seconds: float
    floor_seconds: float | None = None


class Skip(Exception):
    pass


def torch_on_gpu() -> Any:
    torch = need("torch")
    if not torch.cuda.is_available():
        raise Skip("there is no GPU")
    return torch


def seconds(work: Work, runs: int = 9, calls: int = 1, wait: Work = lambda: None) -> float:
    """The median time of one call, after a run that warms up. A run makes so many calls, and then waits."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        times.append((time.perf_counter() - start) / calls)
    return statistics.median(times[1:])


def gpu_seconds(work: Work, runs: int = 9, calls: int = 1) -> float:
    return seconds(work, runs, calls, torch_on_gpu().cuda.synchronize)


def library_points(like: str, dimensions: int, count: int, seed: int) -> Any:
    """That library's points on the CPU, as a tensor."""
    torch = need("torch")
    if like == "pytorch":
        return torch.quasirandom.SobolEngine(dimensions, True, seed).draw(count)
    return torch.from_numpy(need("scipy.stats").qmc.Sobol(dimensions, seed=seed).random(count))


def gpu_points(like: str, dimensions: int, count: int) -> Row:
    torch = torch_on_gpu()
    engine = need("warptab").Sobol(dimensions, like=like, seed=7)

    def ours() -> Any:
        return engine.reset().random(count, library="torch", device="cuda")

    points = ours()
    if not torch.equal(points.cpu(), library_points(like, dimensions, count, 7)):
        raise AssertionError("the points differ")
    peer = gpu_seconds(lambda: library_points(like, dimensions, count, 7).cuda(), runs=2)
    memset = functools.partial(need("cupy").cuda.runtime.memsetAsync, points.data_ptr(), 0, points.nbytes, 0)
    return Row(like, peer, gpu_seconds(ours, calls=20), gpu_seconds(memset, calls=20))


def new_seed(dimensions: int, device: str) -> Row:
    timed = gpu_seconds if device == "cuda" else seconds
    sobol = need("warptab").Sobol
    seeds = itertools.count()
    peer = timed(lambda: library_points("pytorch", dimensions, 512, next(seeds)).to(device), runs=31)
    ours = timed(
        lambda: sobol(dimensions, like="pytorch", seed=next(seeds)).random(512, library="torch", device=device), runs=31
    )
    return Row("pytorch", peer, ours)


def cpu_points(dimensions: int, count: int) -> Row:
    theirs = need("scipy.stats").qmc.Sobol(dimensions, seed=7)
    ours = need("warptab").Sobol(dimensions, like="scipy", seed=7)
    return Row("scipy", seconds(lambda: theirs.random(count)), seconds(lambda: ours.random(count)))


def lookup_problem(axes: int, size: int, even: bool, count: int) -> tuple[list[Any], Any, Any]:
    """Knots on [0, 1], values, and points in the rows of an array, all of floats."""
    np = need("numpy")
    axis = np.linspace(0, 1, size, dtype=np.float32)
    generator = np.random.default_rng(1)
    knots = [axis if even else (axis + axis**2) / 2] * axes
    return knots, generator.random((size,) * axes, np.float32), generator.random((count, axes), np.float32)


def fastest(ours: Work, peers: dict[str, Work], timed: Callable[[Work], float], to_numpy: Callable[[Any], Any]) -> Row:
    for work in peers.values():
        need("numpy").testing.assert_allclose(to_numpy(ours()), to_numpy(work()).reshape(-1), atol=1e-3)
    times = {name: timed(work) for name, work in peers.items()}
    best = min(times, key=lambda name: times[name])
    return Row(best, times[best], timed(ours))


def cpu_lookups(axes: int, size: int, even: bool, count: int) -> Row:
    np = need("numpy")
    knots, values, points = lookup_problem(axes, size, even, count)
    table = need("warptab").Table(knots=knots, data=values)
    grid = need("scipy.interpolate").RegularGridInterpolator(knots, values)
    columns = list(points.T)
    peers: dict[str, Work] = {"RegularGridInterpolator": lambda: grid(points)}
    if axes == 1:
        peers["numpy.interp"] = lambda: np.interp(columns[0], knots[0], values)
    elif even:
        places = points.T * (size - 1)
        peers["map_coordinates"] = lambda: need("scipy.ndimage").map_coordinates(values, places, order=1)
    timed = functools.partial(seconds, runs=5, calls=max(1, 2**14 // count))
    return fastest(lambda: table(*columns), peers, timed, np.asarray)


def gpu_lookups(axes: int, size: int, even: bool, count: int) -> Row:
    torch, cupy, jax = torch_on_gpu(), need("cupy"), need("jax")
    knots, values, points = lookup_problem(axes, size, even, count)
    table = need("warptab").Table(knots=knots, data=values)
    cupy_knots, cupy_values, cupy_points = [cupy.asarray(x) for x in knots], cupy.asarray(values), cupy.asarray(points)
    jax_knots, jax_values, jax_points = jax.device_put((knots, values, points))
    columns = list(cupy_points.T)
    peers: dict[str, Work] = {}
    if axes == 1:
        jax_lookup = jax.jit(lambda x: jax.numpy.interp(x[:, 0], jax_knots[0], jax_values))
        peers["cupy.interp"] = lambda: cupy.interp(columns[0], cupy_knots[0], cupy_values)
    else:
        jax_lookup = jax.jit(need("jax.scipy.interpolate").RegularGridInterpolator(jax_knots, jax_values).__call__)
        grid = need("cupyx.scipy.interpolate").RegularGridInterpolator(cupy_knots, cupy_values, bounds_error=False)
        peers["cupyx RegularGridInterpolator"] = lambda: grid(cupy_points)
    peers["jax.jit"] = lambda: jax_lookup(jax_points).block_until_ready()
    if axes == 3 and even:
        cube = torch.from_numpy(values).cuda()[None, None]
        places = torch.from_numpy(points * 2 - 1).cuda().flip(1).reshape(1, 1, 1, -1, 3)
        peers["grid_sample"] = lambda: torch.nn.functional.grid_sample(cube, places, align_corners=True)
    return fastest(lambda: table(*columns), peers, gpu_seconds, lambda array: cupy.from_dlpack(array).get())


def small_gpu_call() -> Row:
    """The host's time for a call, beside that for the simplest operation of PyTorch."""
    x = torch_on_gpu().rand(256, device="cuda")
    knots, values, _ = lookup_problem(1, 1000, False, 0)
    table = need("warptab").Table(knots=knots, data=values)
    return Row("torch.sin", gpu_seconds(x.sin, calls=1000), gpu_seconds(lambda: table(x), calls=1000))


def first_call(cached: bool) -> Row:
    """From `import warptab` to the first lookups on a GPU, beside the start of CuPy that comes before."""
    torch_on_gpu()
    script = """if True:
        import time
        start = time.perf_counter()
        import cupy
        x = cupy.linspace(0, 1, 2**20, dtype="float32")
        knots = x[::1024].get() ** 2
        middle = time.perf_counter()
        import warptab
        warptab.Table(knots=knots, data=knots)(x).get()
        print(middle - start, time.perf_counter() - middle)
    """
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "WARPTAB_CACHE": cache, "PYTHONPATH": PACKAGES}
        runs = [subprocess.check_output([sys.executable, "-c", script], env=environment) for _ in range(1 + cached)]
    theirs, ours = runs[-1].split()
    return Row("starting CuPy", float(theirs), float(ours))


def rows() -> Iterator[tuple[str, str, Callable[[], Row]]]:
    bind = functools.partial
    for like in ("pytorch", "scipy"):
        yield "python.sobol", f"32 x 2^21 like {like}", bind(gpu_points, like, 32, 2**21)
        yield "python.sobol.other", f"5 x 2^24 like {like}", bind(gpu_points, like, 5, 2**24)
    for dimensions in (32, 1000):
        yield "python.sobol.seed", f"{dimensions} dimensions", bind(new_seed, dimensions, "cuda")
        yield "python.sobol.seed.cpu", f"{dimensions} dimensions", bind(new_seed, dimensions, "cpu")
    for dimensions, count in ((32, 2**18), (3, 2**10)):
        yield "python.sobol.cpu", f"{dimensions} x {count}", bind(cpu_points, dimensions, count)
    for suffix, shape, problem in [
        ("", "1000 uneven knots", (1, 1000, False)),
        ("", "33^3 even", (3, 33, True)),
        ("", "33^3 uneven", (3, 33, False)),
        (".other", "100000 uneven knots", (1, 100_000, False)),
        (".other", "512^2 even", (2, 512, True)),
        (".other", "12^4 uneven", (4, 12, False)),
    ]:
        yield f"python.lut{suffix}", shape, bind(gpu_lookups, *problem, 2**26 if problem[0] == 1 else 2**24)
        yield f"python.lut.cpu{suffix}", shape, bind(cpu_lookups, *problem, 2**20)
    yield "python.call.cpu", "16 points", bind(cpu_lookups, 1, 1000, False, 16)
    yield "python.call", "256 points", small_gpu_call
    yield "python.start", "empty cache", bind(first_call, False)
    yield "python.start", "cached", bind(first_call, True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--benchmark_filter", default="")
    pattern = parser.parse_known_args()[0].benchmark_filter
    print("case,shape,peer,peer_seconds,warptab_seconds,floor_seconds")
    status = 0
    for case, shape, measure in rows():
        if not re.search(pattern, f"{case}/{shape}"):
            continue
        try:
            row = measure()
        except (ImportError, Skip) as why:
            print(f"{case}/{shape}: skipped: {why}", file=sys.stderr)
        except AssertionError as why:
            print(f"{case}/{shape}: wrong result: {why}", file=sys.stderr)
            status = 1
        else:
            print(case, shape, *(field or "" for field in row), sep=",", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
