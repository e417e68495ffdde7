import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import spacy_textsim

SOURCES = {
    "__init__.py": "",
    "constants.py": "STEP = 1\n",
    "unrelated.py": "",
    "deep/__init__.py": "",
    "deep/helpers.py": """
from spacy_textsim.core.compiled import helper
from .. import constants

@helper
def step(x):
    return x + constants.STEP
""",
    "deep/loops.py": """
from spacy_textsim.core.compiled import kernel
from .helpers import (
    step,
)

@kernel
def run(x):
    return step(x)
""",
}


@pytest.fixture
def package(tmp_path):
    for name, source in SOURCES.items():
        path = tmp_path / "sample" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(source)
    return tmp_path / "sample"


def run_kernel(package, **variables):
    """The kernel's answer in a new process, and whether its code came from the cache."""
    environment = {**os.environ, "PYTHONPATH": str(Path(spacy_textsim.__file__).parents[1])}
    environment.pop("NUMBA_CACHE_DIR", None)
    code = "from sample.deep.loops import run; print(run(10), len(run.stats.cache_hits))"
    printed = subprocess.check_output(
        [sys.executable, "-B", "-c", code], cwd=package.parent, env=environment | variables
    )
    answer, hits = printed.split()
    return int(answer), hits == b"1"


def test_a_kernel_is_compiled_again_only_when_something_it_imports_changes(package):
    assert run_kernel(package) == (11, False)
    (package / "unrelated.py").write_text("OTHER = 1\n")
    for name in SOURCES:
        os.utime(package / name, (1, 1))
    assert run_kernel(package) == (11, True)
    (package / "constants.py").write_text("STEP = 2\n")
    os.utime(package / "constants.py", (1, 1))
    assert run_kernel(package) == (12, False)
    assert len(list(package.rglob("*.nbi"))) == 1


def test_a_kernel_runs_where_nothing_can_be_written(package):
    # Permissions do not stop root, but a file in a folder's place does.
    blocked = package / "deep" / "__pycache__"
    blocked.touch()
    assert run_kernel(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (11, False)


def test_two_processes_that_start_together_compile_a_kernel_once(package):
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(run_kernel, [package] * 2)) == [(11, False), (11, True)]
