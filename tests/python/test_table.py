import concurrent.futures
import doctest
import logging
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import interpolate, stats

import warptab

X = np.array([0.0, 0.5, 1.25, 2.0, 4.0])
Y = np.linspace(-1, 1, 4)
Z = np.cos(X[:, None] * 2 + Y)


def uniform(low, high, shape, dtype="float64"):
    return np.random.default_rng(1).uniform(low, high, shape).astype(dtype)


@pytest.fixture(scope="module")
def surface():
    return warptab.Table(knots=[X, Y], data=Z)


def scipys_surface(x, y):
    return interpolate.RegularGridInterpolator((X, Y), Z)(tuple(np.broadcast_arrays(x, y)))


def test_the_examples_in_the_packages_docstring_hold():
    assert doctest.testmod(warptab) == (0, 3)


@pytest.mark.parametrize(
    ("method", "reference"),
    [
        ("linear", lambda x, y: interpolate.make_interp_spline(x, y, 1)),
        ("natural", lambda x, y: interpolate.CubicSpline(x, y, bc_type="natural")),
        ("pchip", interpolate.PchipInterpolator),
    ],
)
def test_a_curve_and_its_slope_are_scipys(place, method, reference):
    table = warptab.Table(knots=X, data=np.sin(X), interpolation=method)
    queries = uniform(0, 4, 1003)
    curve = reference(X, np.sin(X))
    assert_allclose(place.get(table(place.put(queries))), curve(queries), atol=1e-14)
    values, slopes = table.with_gradient(place.put(queries))
    assert_allclose(place.get(values), curve(queries), atol=1e-14)
    assert_allclose(place.get(slopes), curve(queries, 1), atol=1e-13)


@pytest.mark.parametrize(
    "arguments",
    [
        lambda p: (p[:, 0], p[:, 1]),
        lambda p: (p[:7, :1], p[::50, 1]),
        lambda p: (p[:, 0], 0.25),
        lambda p: (1, p.reshape(10, 6, 20)[:, ::2, 1::2]),
        lambda p: (p[:0, 0], p[:0, 1]),
        lambda p: (p[3, 0].reshape(1), p[5:6, 1]),
    ],
    ids=["columns", "broadcast", "a number", "strided", "empty", "one"],
)
def test_arguments_are_broadcast_at_any_strides(place, surface, arguments):
    points = uniform(0, 1, (600, 2))
    values = place.get(surface(*arguments(place.put(points))))
    expected = scipys_surface(*arguments(points))
    assert values.shape == expected.shape
    assert_allclose(values, expected, atol=1e-14)


def test_an_array_without_axes_gives_one_too(place, surface):
    value = surface(place.put(1.0), place.put(0.5))
    assert value.shape == ()
    assert float(value) == pytest.approx(scipys_surface(1.0, 0.5), abs=1e-14)


def test_numpy_arrays_of_any_form_and_plain_lists_are_taken(surface):
    x = uniform(0, 4, 3000)
    fields = np.zeros(3000, [("tag", "u1"), ("x", "f8")])
    fields["x"] = x
    for given in (x[::-1].copy()[::-1], x.astype(">f8"), fields["x"], x.tolist()):
        assert_allclose(surface(given, 0.5), scipys_surface(x, 0.5), atol=1e-14)
    assert isinstance(surface(1, np.float32(0.5)), np.float64)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "uint8", "int64"])
def test_inputs_of_any_type_are_rounded_to_the_tables(place, dtype):
    table = warptab.Table(knots=X, data=np.float32(X**2))
    queries = uniform(0, 4, 100, dtype)
    values = place.get(table(place.put(queries)))
    assert_array_equal(values, table(queries.astype("float32")), strict=True)
    assert_allclose(values, np.interp(queries, X, X**2), rtol=1e-6)


@pytest.mark.parametrize(
    "keys",
    [
        'source = "curve.csv"',
        'source = "curve.csv"\ninterpolation = "akima"\ntype = "double"\noutside = "tangent"',
        'source = "curve.csv"\ninterpolation = "loglog"\noutside = "nan"\nstorage = "texture"',
        'source = "curve.csv"\ninverse = 1',
        'formula = "erf(x)"\ndomain = [0, 6]\ntolerance = 1e-6',
        'distribution = "gamma(2.5, 1)"',
    ],
)
@pytest.mark.parametrize("count", [200, 2**18])
def test_a_manifests_table_has_the_bits_of_lut_eval(place, printed, keys, count):
    knots = np.geomspace(0.5, 5, 300) + np.linspace(0, 0.2, 300)
    np.savetxt("curve.csv", np.c_[knots, np.sqrt(knots)], delimiter=",", header="x,y", comments="")
    Path("tables.toml").write_text(f"[lut.curve]\n{keys}\n")
    queries = np.r_[uniform(0, 6, 99), uniform(0, 1, 99), np.inf, -1]
    np.savetxt("at.csv", queries)
    expected = printed("lut", "eval", "tables.toml", "--at", "at.csv")[:, 0]
    table = warptab.Table(manifest="tables.toml")
    given = np.resize(queries, count).astype("float64" if "distribution" in keys else table.dtype)
    assert_array_equal(place.get(table(place.put(given))), np.resize(expected.astype(table.dtype), count), strict=True)


def test_outputs_and_then_inputs_are_the_last_axes(place):
    planes = np.array([[2.0, 3.0], [-1.0, 0.5], [0.0, 4.0]])
    table = warptab.Table(knots=[X, Y], data=np.stack(np.meshgrid(X, Y, indexing="ij"), -1) @ planes.T)
    points = uniform(0, 1, (1500, 2))
    values, gradients = table.with_gradient(*place.put(points).T)
    assert_allclose(place.get(values), points @ planes.T, atol=1e-14)
    assert_allclose(place.get(gradients), np.broadcast_to(planes, (1500, 3, 2)), atol=1e-13)


def test_a_family_takes_one_member_or_one_for_each_point(place):
    table = warptab.Table(knots=X, data=np.outer([1.0, 2.0, 3.0], X), members=[1, 3])
    queries = uniform(0, 4, 2000)
    members = np.arange(2000) % 6 - 1
    members[7] = 2**40
    assert_allclose(place.get(table(2, place.put(queries))), 2 * queries)
    assert_allclose(place.get(table(place.put(members), place.put(queries))), members.clip(1, 3) * queries)
    with pytest.raises(warptab.Error, match="no member 4; its members are 1 to 3"):
        table(4, place.put(queries))


@pytest.mark.parametrize(("outside", "mode"), [("clamp", "clip"), ("wrap", "wrap")])
def test_a_bare_array_is_read_by_index_of_any_width(place, outside, mode):
    entries = np.arange(7, dtype="uint8") * 31
    table = warptab.Table(data=entries, outside=outside)
    for indexes in (np.arange(-9, 9, dtype="int32"), np.array([3, -(2**40), 2**33 + 1])):
        expected = entries[indexes % 7 if mode == "wrap" else indexes.clip(0, 6)]
        assert_array_equal(place.get(table(place.put(indexes))), expected, strict=True)


def test_a_distribution_keeps_every_digit_of_its_uniform(place):
    law = warptab.Table(distribution="student_t(4)", type="float")
    uniforms = np.array([1e-12, 0.3, 1 - 1e-12])
    assert_allclose(place.get(law(place.put(uniforms))), stats.t(4).ppf(uniforms), rtol=1e-6)


@pytest.mark.parametrize("law_type", ["float", "double"])
@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("step", [1, 2])
def test_the_floats_zero_and_one_are_no_outliers_in_any_array(place, law_type, dtype, step):
    law = warptab.Table(distribution="student_t(4)", type=law_type)
    uniforms = place.put(np.resize(np.array([0, 0.25, 1], dtype).repeat(step), 3000 * step))[::step]
    expected = stats.t(4).ppf([2.0**-25, 0.25, 1 - 2.0**-25])
    assert_allclose(place.get(law(uniforms)), np.resize(expected, 3000), rtol=1e-6)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_default_type_is_that_of_the_data(place, dtype):
    assert warptab.Table(knots=[place.put(X)], data=place.put(X.astype(dtype))).dtype == dtype


@pytest.mark.parametrize("view", [lambda a: a[:50], lambda a: a[25:75], lambda a: a[50:], lambda a: a[::2]])
def test_out_may_be_strided_or_overlap_an_argument(writable_place, view):
    expected = uniform(0, 4, 100)
    whole = writable_place.put(expected)
    view(expected)[...] = np.interp(expected[:50], X, X**2)
    warptab.Table(knots=X, data=X**2)(whole[:50], out=view(whole))
    assert_allclose(writable_place.get(whole), expected)


def test_a_call_may_have_more_points_than_32_bits_count():
    table = warptab.Table(data=np.arange(256, dtype="uint8"))
    values = table(np.broadcast_to(np.arange(2**16, dtype="int32") % 251, (2**16 + 1, 2**16)))
    assert_array_equal(values[-1], np.arange(2**16) % 251)


def test_a_pickle_needs_no_files():
    Path("curve.csv").write_text("x,y\n0,1\n2,5\n")
    stored = pickle.dumps([warptab.Table(source="curve.csv"), warptab.Table(knots=X, data=2 * X)])
    Path("curve.csv").unlink()
    assert [table(1.0) for table in pickle.loads(stored)] == [3, 2]


def test_a_pickle_refuses_a_container_that_has_changed():
    np.savez("curve.npz", x=X, y=X)
    stored = pickle.dumps(warptab.Table(source="curve.npz", symbol=["x", "y"]))
    assert pickle.loads(stored)(1.0) == 1
    np.savez("curve.npz", x=X, y=2 * X)
    with pytest.raises(warptab.Error, match="'curve.npz' has changed"):
        pickle.loads(stored)


def test_threads_may_call_one_table(place, surface):
    points = uniform(0, 1, (8, 2, 3000))
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda part: place.get(surface(*place.put(part))), points))
    assert_allclose(values, scipys_surface(points[:, 0], points[:, 1]), atol=1e-14)


def test_a_daemon_thread_inside_a_call_lets_the_process_end():
    script = """if True:
        import threading, time, numpy, warptab
        table, x = warptab.Table(knots=[0.0, 1.0], data=[0.0, 1.0]), numpy.zeros(10**4)
        threading.Thread(target=lambda: all(table(x).size for _ in iter(int, 1)), daemon=True).start()
        time.sleep(0.05)
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_interpolated_integers_give_doubles_unless_a_type_is_named():
    assert warptab.Table(knots=[2020, 2021], data=[0, 100])(2020.001) == pytest.approx(0.1, rel=1e-9)
    assert warptab.Table(knots=[2020, 2021], data=[0, 100], type=np.float32).dtype == np.float32
    assert warptab.Table(data=[0, 100]).dtype == np.int64


def test_notes_are_logged(caplog):
    Path("days.csv").write_text("day,level\n2460000.01,1\n2460000.02,2\n2460000.03,4\n")
    with caplog.at_level(logging.INFO, "warptab"):
        table = warptab.Table(source="days.csv")
    assert "took the type double" in caplog.text
    assert table.notes == caplog.messages
    assert (table.inputs, table.outputs) == (["day"], ["level"])


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda table: table(np.zeros((5, 2))), TypeError, r"table\(\*points.T\)"),
        (lambda table: table(np.zeros(2), np.zeros(3)), ValueError, "broadcast"),
        (lambda table: table(np.zeros(2, complex), 0), TypeError, "not complex128"),
        (lambda table: table("1", 0), TypeError, "integers, or floats"),
        (lambda table: table(np.ma.zeros(2), 0), TypeError, "mask"),
        (lambda table: table(X, 0, out=np.zeros(4)), warptab.Error, "shape"),
        (lambda table: table(X, 0, out=np.zeros(5, "float32")), TypeError, "out holds float32"),
        (lambda table: table(X, 0, out=np.broadcast_to(0.0, 5)), warptab.Error, "read-only"),
        (lambda _: warptab.Table(data=X)(0.5), TypeError, "is an integer, not float64"),
        (lambda _: warptab.Table(data=X).with_gradient(1), warptab.Error, "no gradient"),
        (lambda _: warptab.Table(knots=X, data=Y), warptab.Error, "does not fit axes of 5 knots"),
        (lambda _: warptab.Table(knots=X, data=X + 1j), TypeError, "not complex128"),
        (lambda _: warptab.Table(knots=X, data=X, source="x.csv"), warptab.Error, "only one"),
        (lambda _: warptab.Table(source="missing.csv"), warptab.Error, "cannot read 'missing.csv'"),
        (lambda _: warptab.Table(), warptab.Error, "needs a source or a formula"),
    ],
)
def test_a_bad_call_says_why(surface, call, kind, message):
    with pytest.raises(kind, match=message):
        call(surface)


def test_tensors_mix_with_no_other_library_and_with_no_autograd(surface):
    torch = pytest.importorskip("torch")
    with pytest.raises(TypeError, match="of torch and of numpy"):
        surface(torch.zeros(2), np.zeros(2))
    with pytest.raises(warptab.Error, match="detach"):
        surface(torch.zeros(2, requires_grad=True), 0)
    with pytest.raises(TypeError, match="MaskedTensor does not hold its own numbers"):
        surface(torch.masked.masked_tensor(torch.ones(2), torch.ones(2) > 0), 0)
    assert surface(torch.nn.Parameter(torch.zeros(1), requires_grad=False), -1).item() == Z[0, 0]


def test_jax_gets_no_double_that_it_would_round(surface):
    jax = pytest.importorskip("jax")
    with jax.enable_x64(False), pytest.raises(TypeError, match="jax_enable_x64"):
        surface(jax.numpy.zeros(2), 0)
    with pytest.raises(TypeError, match="cannot trace"):
        jax.jit(surface)(0.0, 0.0)
