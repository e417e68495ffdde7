"""The commands' work: from a folder or glob of files to a folder of Parquet parts."""

import logging
import uuid
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import Client
from spacy.language import Language

from ..io.pieces import BATCH_ROWS
from ..pairs.pipelines import load_embedded_pipeline
from ..vectors.foreign import MULTILINGUAL
from ..vectors.job_encoder import EncoderChoice
from .chunks import Names
from .columns import Annotate, read_sample
from .dataset import Partition, copy_files
from .files import list_files
from .output import check_output, open_stages, publish, warn_of_taken_names, write_part
from .reading import draw_sample, list_notes
from .shipment import Shipped, digest_pipeline, ship
from .stages import SavedStages

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    connection: AbstractContextManager[Client]  # opened once the rest has been checked
    source: Path
    output: Path
    nlp: Language | None  # None for the embedded one
    columns: list[str]
    encoder: EncoderChoice = None  # from `settle_choice`

    @contextmanager
    def start(
        self, files: Sequence[Path], *settings: Any, job_bytes: int = 0
    ) -> Iterator[tuple[SavedStages, Shipped]]:
        """A rerun goes on from finished stages if the files and the settings are the same."""
        check_output(self.output, files)
        with self.connection as client:
            model = ship(client, self.nlp, uuid.uuid4().hex, self.encoder, job_bytes)
            try:
                described = [digest_pipeline(self.nlp, self.encoder), self.columns, *settings]
                yield open_stages(client, self.output, files, described), model
            finally:
                if client.status == "running":
                    with suppress(OSError):  # which would hide the failure that led here
                        client.unregister_worker_plugin(model.name)

    def annotate(self, work: Annotate, **settings: Any) -> None:
        """`settings` go to the work."""
        # A pipeline that cannot do the work says so now.
        added = work(nlp := self.nlp or load_embedded_pipeline(), [], self.encoder, **settings)
        files = list_files(self.source)
        with self.start(files, work.__name__, settings) as (stages, model):
            dataset = copy_files(stages, "rows", files, Names(self.columns))
            partitions = dataset.cut(BATCH_ROWS)
            sample, raw = draw_sample(partitions), settings.get("raw", False)
            content = read_sample(work, nlp, sample, self.encoder, raw, str(self.source))
            settings["cleaner"] = content.cleaner
            calls = [(_annotate, part, model, work, settings) for part in partitions]
            parts = stages.write("output", lambda: calls)
            checks_language = content.foreign.lang != MULTILINGUAL
            notes = list_notes(partitions, model, content.cleaner, checks_language)
            warn_of_taken_names(self.output, partitions[0], added)
            publish(self.output, stages, parts, {"rows": len(dataset)})
        logger.info(f"Wrote {len(dataset):,} rows to {self.output}.")
        for note in notes:
            logger.info(note)


def _annotate(
    path: Path, partition: Partition, model: Shipped, work: Annotate, settings: dict[str, Any]
) -> None:
    nlp, encoder = model.load_with_encoder()
    write_part(path, partition, work(nlp, partition.list_texts(), encoder, **settings))
