"""The options that send a command's work to a Dask cluster."""

import glob
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..core.errors import TextsimError
from ..io.options import ReadOptions
from .pipelines import load_bulk_pipeline, load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

    from ..cluster.jobs import Job

PANEL = "On a cluster"

Files = Annotated[
    Path,
    Argument(
        help="Text, CSV, TSV, JSON, JSON Lines, Parquet or XLSX; - for standard input. "
        "On a cluster, a folder or quoted glob of Parquet or JSON Lines files."
    ),
]
Scheduler = Annotated[
    str | None,
    Option(help="A Dask scheduler's address. -o then names a folder.", rich_help_panel=PANEL),
]
Workers = Annotated[
    int | None,
    Option(help="Start a local cluster of this many workers instead.", rich_help_panel=PANEL),
]
MemoryLimit = Annotated[
    str | None, Option(help="For each local worker, such as 4GB.", rich_help_panel=PANEL)
]


@dataclass(frozen=True)
class Cluster:
    scheduler: str | None
    workers: int | None
    memory_limit: str | None

    def plan(
        self,
        source: Path,
        output: Path | None,
        model: str | None,
        columns: list[str] | None,
        reading: ReadOptions,
        load: Callable[[str], "Language"] = load_pipeline,
        encoder: str | None = None,
        **refused: Any,
    ) -> "Job | None":
        """None if the command is to run on one machine. `refused` are options that only it has."""
        if self.scheduler is None and self.workers is None:
            self._check_one_machine(source)
            return None
        for name, value in (asdict(reading) | refused).items():
            if value is not None:
                raise TextsimError(f"--{name.replace('_', '-')} does not work on a cluster.")
        if output is None:
            raise TextsimError("On a cluster, name a folder for the output with -o.")

        from ..cluster import connect
        from ..cluster.jobs import Job
        from ..vectors.job_encoder import settle_choice

        connection = connect(self.scheduler, workers=self.workers, memory_limit=self.memory_limit)
        nlp = load(model) if model else None
        choice = encoder and settle_choice(nlp or load_bulk_pipeline(None), encoder)
        return Job(connection, source, output, nlp, columns or [], choice)

    def _check_one_machine(self, source: Path) -> None:
        if self.memory_limit:
            raise TextsimError("--memory-limit needs --workers.")
        if source.is_dir() or (glob.has_magic(str(source)) and not source.exists()):
            raise TextsimError(
                f"{source}: a folder or glob needs --workers N or --scheduler ADDRESS."
            )
