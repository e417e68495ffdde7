import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from spacy_textsim.cli import app


@pytest.fixture(scope="module")
def client():
    pytest.importorskip("distributed")
    from spacy_textsim import cluster

    with cluster.connect(workers=2) as client:
        yield client


@pytest.fixture
def textsim(client, tmp_path, monkeypatch):
    """Runs a command on the shared cluster, in an empty folder, and returns the rows of `out`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        arguments = [*map(str, arguments), "-o", "out", "--scheduler", client.scheduler.address]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return pq.read_table("out").to_pylist()

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        if path.suffix == ".parquet":
            pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=100)
        else:
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture(scope="session")
def corpus(tickets):
    """Tickets, with repeats, rewordings, a template, and texts that match nothing."""
    layouts = ("My order {} has not arrived yet", "My order {} hasn't arrived yet")
    orders = [layout.format(number) for layout in layouts for number in range(58_000, 58_150)]
    reworded = [f"Hello, {text}" for text in tickets[:100]]
    odd = ["", " ", "🙂", "Привет", "Пока", "🙂", "Привет"]
    return [*tickets, *odd, *orders, *reworded, *map(str.upper, tickets[:30]), *reworded, *odd]
