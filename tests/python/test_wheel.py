"""The wheel, as a user gets it: built from an sdist, and installed into a new environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
# Neither the build tree's package nor a CUDA toolkit may help.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "WARPTAB_PYTHON")}
ENVIRONMENT["CUDACXX"] = "/bin/false"


def output_of(*command):
    return subprocess.check_output(command, env=ENVIRONMENT, text=True).strip()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, "-m", "build", "--outdir", folder, SOURCE)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def programs(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("a new environment")
    output_of(sys.executable, "-m", "venv", folder)
    output_of(folder / "bin" / "python", "-m", "pip", "install", "--quiet", wheel)
    return folder / "bin"


def test_it_needs_only_the_libraries_that_manylinux_has(wheel):
    report = json.loads(output_of(sys.executable, "-m", "auditwheel", "show", "--json", wheel))
    assert report["overall_tag"].startswith("manylinux")
    assert not report["external_libs"]


def test_it_holds_the_notices_of_the_libraries_in_it(wheel):
    licenses = zipfile.Path(wheel, "warptab/share/doc/warptab/licenses/")
    for name in ("fmt.txt", "nanobind.txt", "robin-map.txt"):
        assert "Copyright" in (licenses / name).read_text()


def test_the_module_finds_its_tables_and_templates(programs):
    script = "import warptab; s = warptab.Sobol(2); print(s.random(3).tolist(), 'using' in s.cuda_source('p'))"
    assert output_of(programs / "python", "-c", script) == "[[0.0, 0.0], [0.5, 0.5], [0.75, 0.25]] True"


def test_cmake_finds_the_package_at_the_prefix_that_the_command_prints(programs):
    Path("tables.toml").write_text('[sobol.points]\nsource = "joe-kuo"\ndimensions = 2\n')
    Path("main.cpp").write_text(
        '#include <cstdio>\n#include <warptab/cpu.hpp>\n#include "points.cuh"\n'
        'int main() { double u[6]; warptab::cpu::fill(tables::points<>{}, u, 3); std::printf("%g", u[5]); }\n'
    )
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.24)\nproject(user CXX)\nfind_package(warptab REQUIRED)\n"
        "warptab_add_tables(my_tables MANIFEST tables.toml)\nadd_executable(user main.cpp)\n"
        "target_link_libraries(user my_tables warptab::runtime)\n"
    )
    cmake = shutil.which("cmake")
    output_of(cmake, "-B", "build", "-DCMAKE_PREFIX_PATH=" + output_of(programs / "warptab", "--cmake-prefix"))
    output_of(cmake, "--build", "build")
    assert output_of("build/user") == "0.25"
    assert f"WARPTAB_PYTHON:FILEPATH={programs}" in Path("build/CMakeCache.txt").read_text()
