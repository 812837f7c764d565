"""The module that python/src builds. An array is a NumPy array or a DLPack capsule, and a stream is a cudaStream_t."""

import enum

from warptab._recipe import Recipe

version: str

class LibrarySeed(enum.Enum):
    scipy_seed = 0
    scipy_rng = 1
    pytorch = 2

class Points:
    dimensions: int
    last_position: int
    dtype: str
    notes: list[str]
    def seeded(self, library: LibrarySeed, seed: int, /) -> Points: ...
    def fill(self, out: object, first: int, normal: bool, law: Table | None, stream: int) -> bool:
        """Returns False, and writes nothing, if `out` has strides that a fill cannot write."""

class Table:
    family: bool
    indexed: bool
    is_distribution: bool
    inputs: int
    outputs: int
    dtype: str
    input_names: list[str]
    output_names: list[str]
    notes: list[str]
    def evaluate(
        self, arguments: list[object], shape: tuple[int, ...], values: object, gradients: object | None, stream: int
    ) -> bool:
        """Returns False, and writes nothing, if `values` is not contiguous or overlaps an argument."""

def locate(prefix: str, interpreter: str, /) -> None:
    """Says where the templates and the built-in tables are, and which Python has Jinja2."""

def load_points(recipe: Recipe, /) -> tuple[Points, dict[str, bytes]]:
    """The stream, and the files that were read."""

def load_table(recipe: Recipe, /) -> tuple[Table, dict[str, bytes]]: ...
def points_header(recipe: Recipe, name: str, /) -> str: ...
def table_header(recipe: Recipe, name: str, /) -> str: ...
def wait_for(device: int, stream: int, /) -> None: ...
