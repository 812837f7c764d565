import concurrent.futures
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import warptab

pytestmark = pytest.mark.filterwarnings("ignore:The balance properties")


def flags(keys):
    return [word for key, value in keys.items() for word in ("--" + key.replace("_", "-"), value)]


@pytest.mark.parametrize("dimensions", [1, 5, 40])
@pytest.mark.parametrize("seed", [{"seed": 42}, {"rng": 7}, {"seed": 3, "bits": 48}])
def test_successive_calls_give_scipys_points(place, dimensions, seed):
    theirs = stats.qmc.Sobol(dimensions, **seed)
    ours = warptab.Sobol(dimensions, like="scipy", **seed)
    for count in (1, 0, 7, 1016, 1024):
        expected = theirs.random(count) if count else np.empty((0, dimensions))
        assert_array_equal(place.get(ours.random(count, **place.keywords)), expected, strict=True)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("seed", [None, 0, 2**40 + 5])
def test_successive_calls_give_pytorchs_points(place, dtype, seed):
    torch = pytest.importorskip("torch")
    theirs = torch.quasirandom.SobolEngine(9, scramble=seed is not None, seed=seed)
    ours = warptab.Sobol(9, like="pytorch", **({} if seed is None else {"seed": seed}))
    for count in (3, 500):
        expected = theirs.draw(count, dtype=getattr(torch, dtype)).numpy()
        points = ours.random(count, dtype=getattr(torch, dtype), **place.keywords)
        assert_array_equal(place.get(points), expected, strict=True)


def test_each_library_has_its_own_default_type():
    assert warptab.Sobol(2, like="pytorch", seed=1).random(2).dtype == np.float32
    assert warptab.Sobol(2, like="scipy", seed=1).random().shape == (1, 2)


def test_scipys_own_names_work_but_not_its_random_seed():
    assert_array_equal(warptab.Sobol(d=3, like="scipy", rng=1).random_base2(4), stats.qmc.Sobol(d=3, rng=1).random(16))
    with pytest.raises(TypeError, match="draws no seed"):
        warptab.Sobol(3, like="scipy", seed=None)


def test_autograd_learns_that_out_has_been_written():
    torch = pytest.importorskip("torch")
    engine = warptab.Sobol(2)
    points = engine.random(4, library="torch")
    loss = (torch.ones(2, requires_grad=True) * points).sum()
    engine.random(out=points)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_many_short_lived_engines_stay_right(place):
    drawn = [warptab.Sobol(2, like="scipy", seed=seed).random(2, **place.keywords) for seed in range(600)]
    for seed in range(0, 600, 7):
        assert_array_equal(place.get(drawn[seed]), stats.qmc.Sobol(2, seed=seed).random(2))


def test_reset_and_fast_forward_move_as_scipys_do():
    theirs = stats.qmc.Sobol(3, seed=1)
    ours = warptab.Sobol(3, like="scipy", seed=1)
    assert_array_equal(ours.fast_forward(1000).random(8), theirs.fast_forward(1000).random(8))
    assert ours.position == 1008
    assert_array_equal(ours.reset().random(8), theirs.reset().random(8))


@pytest.mark.parametrize(
    "keys",
    [
        {"like": "curand", "output": "float"},
        {"like": "curand", "output": "raw"},
        {"like": "quantlib", "output": "normal-double"},
        {"like": "quantlib-burley", "scramble_seed": 5},
        {"scramble": "owen", "seed": 9, "output": "normal-float"},
        {"scramble": "lms", "seed": 9, "bits": 64, "order": "natural", "first_index": 3},
        {"scramble": "owen", "seed": 1, "first_dimension": 20, "mapping": "(x + 0.5) * 2^-32"},
    ],
    ids=str,
)
def test_points_have_the_bits_of_the_command_line(place, printed, keys):
    source = "jaeckel" if "quantlib" in keys.get("like", "") else "joe-kuo"
    expected = printed("sobol", "sample", source, "--dimensions", 6, "--first", 1021, "--count", 70, *flags(keys))
    engine = warptab.Sobol(6, source=source, **keys).fast_forward(1021)
    assert_array_equal(place.get(engine.random(70, **place.keywords)), expected.astype(engine.dtype), strict=True)


@pytest.mark.parametrize(
    ("law", "reference"),
    [("normal", stats.norm), ("gamma(2.5, 1)", stats.gamma(2.5)), ("poisson(4)", stats.poisson(4))],
)
@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 2e-6), ("float64", 1e-8)])
def test_draws_are_scipys_quantiles_at_the_middle_of_each_words_cell(place, law, reference, dtype, tolerance):
    engine = warptab.Sobol(3, scramble="owen", seed=5)
    words = engine.random(200, dtype="uint32")
    draws = place.get(engine.reset().random(200, distribution=law, dtype=dtype, **place.keywords))
    assert draws.dtype == dtype
    assert_allclose(draws, reference.ppf((words + 0.5) * 2.0**-32), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("law", [None, "normal", "gamma(2.5, 1)"])
def test_a_large_fill_continues_as_small_ones_do(place, law):
    engine = warptab.Sobol(40, like="pytorch", seed=1)
    points = place.get(engine.random(2**17, distribution=law, **place.keywords))
    pieces = [engine.reset().fast_forward(first).random(2**12, distribution=law) for first in range(0, 2**17, 2**12)]
    assert_array_equal(points, np.concatenate(pieces))


def test_a_table_of_weights_is_a_distribution():
    law = warptab.Table(distribution="weights", knots=[10.0, 20.0], data=[1.0, 3.0])
    assert_array_equal(np.sort(warptab.Sobol(1).random(4, distribution=law)[:, 0]), [10, 20, 20, 20])


@pytest.mark.parametrize(
    "view",
    [lambda a: a[:512, :4], lambda a: a.T[:512, :4], lambda a: a[1:1025:2, 3:11:2], lambda a: a[:512, 1:2]],
    ids=["rows", "columns", "every other", "one column"],
)
def test_out_is_filled_at_any_strides_and_nothing_else_is(writable_place, view):
    expected = np.full((1024, 1024), -1.0)
    whole = writable_place.put(expected)
    out = view(whole)
    view(expected)[...] = stats.qmc.Sobol(out.shape[1], seed=2).random(512)
    assert warptab.Sobol(out.shape[1], like="scipy", seed=2).random(out=out) is out
    assert_array_equal(writable_place.get(whole), expected)


def test_out_may_run_backwards():
    out = np.empty((4, 2))
    warptab.Sobol(2).random(out=out[::-1, ::-1])
    assert_array_equal(out[::-1, ::-1], stats.qmc.Sobol(2, scramble=False).random(4))


def test_a_manifest_gives_the_keys_and_keywords_replace_them():
    Path("tables.toml").write_text('[sobol.one]\nlike = "scipy"\ndimensions = 2\nseed = 1\n[sobol.two]\nlike = "gsl"\n')
    engine = warptab.Sobol(manifest="tables.toml", table="one", seed=8)
    assert_array_equal(engine.random(4), stats.qmc.Sobol(2, seed=8).random(4))
    with pytest.raises(warptab.Error, match="choose a table with table=: one, two"):
        warptab.Sobol(manifest="tables.toml")


def test_a_pickle_goes_on_from_its_position_without_its_files():
    Path("old.txt").write_text("d s a m_i\n2 1 0 1\n3 2 1 1 3\n")
    engine = warptab.Sobol(source="old.txt").fast_forward(4)
    stored = pickle.dumps(engine)
    Path("old.txt").unlink()
    assert_array_equal(pickle.loads(stored).random(4), stats.qmc.Sobol(3, scramble=False).random(8)[4:])


def test_expect_holds_a_table_to_an_array():
    points = stats.qmc.Sobol(3, scramble=False).random(16)
    assert_array_equal(warptab.Sobol(3, expect=points).random(16), points)
    points[9, 1] += 0.125
    with pytest.raises(warptab.Error, match="position 9, dimension 2"):
        warptab.Sobol(3, expect=points)


def test_threads_share_out_the_points(place):
    engine = warptab.Sobol(2, like="scipy", seed=4)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda _: place.get(engine.random(256, **place.keywords)), range(16)))
    expected = stats.qmc.Sobol(2, seed=4).random(4096)
    assert_array_equal(np.unique(np.concatenate(parts), axis=0), np.unique(expected, axis=0))


def test_the_last_point_is_given_and_none_after_it():
    engine = warptab.Sobol(1, like="scipy").fast_forward(2**30 - 1)
    with pytest.raises(warptab.Error, match="go past the table's last position, 1073741823"):
        engine.random(2)
    assert engine.random(1).tolist() == [[2.0**-30]]
    with pytest.raises(warptab.Error, match="go past"):
        engine.fast_forward(1)


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("keywords", "kind", "message"),
    [
        ({"n": -1}, warptab.Error, "cannot be negative"),
        ({"n": 2.5}, TypeError, "integer"),
        ({"n": 2**70}, warptab.Error, "go past"),
        ({"dtype": "int8"}, TypeError, "float32 or float64"),
        ({"dtype": "complex64"}, TypeError, "not complex64"),
        ({"dtype": "uint32", "distribution": "normal"}, TypeError, "normals are float32 or float64"),
        ({"distribution": "gamma(-1, 1)"}, warptab.Error, "shape"),
        ({"distribution": stats.norm}, TypeError, "a law's text or a warptab.Table"),
        ({"library": "pandas"}, warptab.Error, "one of: numpy, torch, cupy, jax"),
        ({"device": "cuda"}, warptab.Error, "NumPy has no arrays on 'cuda'"),
        ({"out": np.empty((4, 2))}, warptab.Error, "a row of 3"),
        ({"out": np.empty(3)}, warptab.Error, "shape"),
        ({"out": read_only(np.empty((4, 3)))}, warptab.Error, "read-only"),
        ({"out": np.empty((4, 3)), "dtype": np.dtype("f8")}, TypeError, "its own dtype"),
        ({"out": [[0.0] * 3]}, TypeError, "not list"),
    ],
)
def test_a_bad_call_says_why_and_takes_no_points(keywords, kind, message):
    engine = warptab.Sobol(3)
    with pytest.raises(kind, match=message):
        engine.random(**keywords)
    assert engine.position == 0


def test_an_error_has_the_text_of_the_command_line(command):
    Path("bad.txt").write_text("d s a m_i\n2 1 0 1\n3 2 1 1 x\n")
    with pytest.raises(warptab.Error) as raised:
        warptab.Sobol(source="bad.txt")
    assert str(raised.value) == command("sobol", "sample", "bad.txt", "--count", 1).stderr.rstrip("\n")
    assert str(raised.value).startswith("bad.txt:3:")


def test_an_unknown_key_names_the_nearest():
    with pytest.raises(warptab.Error, match="scramble"):
        warptab.Sobol(2, scrambel="owen")
