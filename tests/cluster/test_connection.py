import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import nullcontext

import pytest

from spacy_textsim import TextsimError
from spacy_textsim.pairs.pipelines import load_embedded_pipeline

pytest.importorskip("distributed")

import psutil  # noqa: E402

from spacy_textsim import cluster  # noqa: E402
from spacy_textsim.cluster import connect, connection, memory, shipment, versions  # noqa: E402
from spacy_textsim.cluster.dedupe_job import dedupe_files  # noqa: E402
from spacy_textsim.cluster.jobs import Job  # noqa: E402


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"tcp://127.0.0.1:{server.getsockname()[1]}"
    with pytest.raises(TextsimError, match=f"Cannot reach .* at {address}"), connect(address):
        pass


def test_a_worker_with_another_version_is_named(client, tmp_path):
    def put_first(folder):
        import sys

        sys.path.insert(0, folder)

    def take_away(folder):
        import sys

        sys.path.remove(folder)

    metadata = tmp_path / "spacy_textsim-9.9.dist-info" / "METADATA"
    metadata.parent.mkdir()
    metadata.write_text("Name: spacy-textsim\nVersion: 9.9\n")
    worker = max(client.nthreads())
    client.run(put_first, str(tmp_path), workers=[worker])
    try:
        with pytest.raises(TextsimError, match=f"worker at {worker} has spacy-textsim 9.9"):
            versions.check_cluster(client)
    finally:
        client.run(take_away, str(tmp_path), workers=[worker])


def test_a_worker_that_joins_later_checks_its_own_files(client, monkeypatch):
    monkeypatch.setattr(shipment, "describe_release", lambda: "0.1.0 (files 0)")
    model = shipment.ship(client, None, "late")
    with pytest.raises(TextsimError, match="worker at tcp://127.0.0.1.* .files 0."):
        client.submit(model.load).result()


def test_a_worker_with_too_little_memory_is_named(client, monkeypatch):
    monkeypatch.setattr(memory, "MIN_TASK_BYTES", 10**15)
    with pytest.raises(TextsimError, match="worker at tcp://127.0.0.1.* needs at least"):
        shipment.ship(client, None, "large")


def test_dedupe_needs_more_memory_than_the_other_jobs_and_says_so_at_once(write, tmp_path):
    import dask.dataframe as dd

    limit = (memory.count_fixed_bytes() + memory.DEDUPE_BYTES) / memory.USABLE_SHARE
    rows, nlp = [{"text": "It is late"}], load_embedded_pipeline()
    with connect(workers=1, memory_limit=f"{limit:.0f}B") as small:
        job = Job(nullcontext(small), write("rows.jsonl", rows), tmp_path / "out", None, [])
        with pytest.raises(TextsimError, match="needs at least"):
            dedupe_files(job)
        assert not job.output.exists()
        frame = dd.from_dict({"text": ["It is late"]}, npartitions=1)
        with pytest.raises(TextsimError, match="needs at least"):
            cluster.find_duplicates(nlp, frame, shard_rows=100)
        assert len(cluster.embed(nlp, frame).compute()) == 1


def test_a_local_cluster_leaves_the_environment_as_it_was(monkeypatch):
    monkeypatch.delenv("MALLOC_MMAP_THRESHOLD_", raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    before = dict(os.environ)
    with connect(workers=1, memory_limit="2GB") as roomy:
        assert dict(os.environ) == before
        roomy.restart()
        assert list(roomy.run(os.getenv, "MALLOC_MMAP_THRESHOLD_").values()) == [str(1 << 25)]
    assert dict(os.environ) == before


def test_a_local_cluster_listens_on_this_machine_alone(client):
    processes = [
        psutil.Process(),
        *map(psutil.Process, client.run(lambda: psutil.Process().pid).values()),
    ]
    sockets = [each for process in processes for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("settings", [{"workers": 0}, {"workers": 1, "memory_limit": "4"}, {}])
def test_wrong_settings_are_named(settings):
    with pytest.raises(TextsimError, match="--"), connect(**settings):
        pass


@pytest.mark.parametrize("is_working", [False, True], ids=["starting", "working"])
def test_ctrl_c_gives_one_line_and_leaves_no_worker(write, tmp_path, is_working):
    file = write("rows.jsonl", [{"text": f"Order {number} is late"} for number in range(100_000)])
    command = [sys.executable, "-m", "spacy_textsim", "embed", file, "-o", tmp_path / "out"]
    with subprocess.Popen(
        [*command, "--workers", "1"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background job ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        # One child is Python's resource tracker.
        while len(children := psutil.Process(run.pid).children()) < 2:
            assert run.poll() is None
            time.sleep(0.05)
        if is_working:
            assert any(line.startswith("Stage") for line in run.stderr)
        os.killpg(run.pid, signal.SIGINT)  # as a terminal does
        lines = [line for line in run.stderr if not line.startswith(("Stage", "Compiling"))]
    assert (run.returncode, lines) == (130, ["textsim: interrupted.\n"])
    workers = psutil.wait_procs(children, timeout=1)[1]
    assert all(left.status() == psutil.STATUS_ZOMBIE for left in workers)
