import inspect
import pkgutil
import subprocess
import sys

from spacy_textsim.cli import options
from spacy_textsim.core import first_run
from spacy_textsim.core.signatures import read_type, write_type
from spacy_textsim.tables.wordpiece import split_codes

CURE = "Run scripts/record_kernels.py."


def test_every_listed_kernel_exists_and_takes_its_types():
    for name, written in first_run.list_kernels(first_run.EVERYTHING):
        inspect.signature(pkgutil.resolve_name(name).py_func).bind(*written)
        assert [write_type(read_type(kind)) for kind in written] == written


def test_a_command_needs_no_kernel_beyond_those_listed_for_it(pytestconfig, tmp_path):
    code = """
import sys
from spacy_textsim.cli import app
from spacy_textsim.core.compiled import KERNELS
from spacy_textsim.core.first_run import compile_kernel, list_kernels

for entry in list_kernels("dedupe"):
    compile_kernel(*entry)
ready = {name: list(kernel.signatures) for name, kernel in KERNELS.items()}
app(sys.argv[1:], standalone_mode=False)
print([name for name, kernel in KERNELS.items() if kernel.signatures != ready.get(name, [])])
"""
    arguments = "dedupe", pytestconfig.rootpath / "assets/tickets.csv", "-o", tmp_path / "out.csv"
    assert subprocess.check_output([sys.executable, "-c", code, *arguments]).strip() == b"[]", CURE


def test_only_a_command_with_a_cache_starts_processes_and_only_once(monkeypatch):
    started = []
    monkeypatch.setattr(first_run, "_start_processes", started.append)
    for command, is_kept in (None, True), ("export", True), ("topics", False), ("dedupe", True):
        run = first_run.FirstRun()
        run.command = command
        with run.compiling(is_kept), run.compiling(is_kept):
            pass
    assert started == ["dedupe"]


def test_a_process_passes_over_the_kernels_that_another_has_claimed(monkeypatch):
    compiled, names = [], [name for name, _ in first_run.list_kernels("embed")]
    monkeypatch.setattr(first_run, "compile_kernel", lambda name, _: compiled.append(name))
    with pkgutil.resolve_name(names[0])._cache.claim():
        first_run.compile_unclaimed("embed")
    assert compiled == names[1:]
    first_run.compile_unclaimed("embed", goes_on=lambda: names[0] not in compiled)
    assert compiled == [*names[1:], names[0]]


def test_loading_the_compiled_kernels_does_not_import_the_compiler():
    code = """
import sys
from spacy_textsim.core.first_run import compile_kernel, list_kernels

for entry in list_kernels("dedupe") + list_kernels("keyphrases"):
    compile_kernel(*entry)
print("numba.np.linalg" in sys.modules)
"""
    printed = [subprocess.check_output([sys.executable, "-c", code]).strip() for _ in range(2)]
    assert printed[1] == b"False"


def test_a_command_starts_processes_before_its_work_if_nothing_is_compiled(monkeypatch):
    events, run = [], first_run.FirstRun()
    run.command = "embed"
    monkeypatch.setattr(options, "FIRST_RUN", run)
    monkeypatch.setattr(first_run, "_start_processes", events.append)
    command = options.reads_files(lambda reading: events.append("work"))
    for is_awaited in False, True:
        monkeypatch.setattr(split_codes, "is_awaited", is_awaited.__bool__)
        command(**dict.fromkeys(options._READ_OPTIONS))
    assert events == ["work", "embed", "work"]
