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
from ..text.cleaning.cleaner import choose_sample
from ..vectors.content import choose_cleaner, read_content
from ..vectors.job_encoder import EncoderChoice, choose_embedder, choose_encoder
from .chunks import Names
from .columns import Annotate, make_labels, make_vectors
from .dataset import Partition, copy_files
from .files import list_files
from .output import check_output, open_stages, publish, warn_of_taken_names, write_part
from .reading import list_notes
from .shipment import Shipped, digest_pipeline, ship
from .stages import SavedStages

logger = logging.getLogger(__name__)

SAMPLED_PARTITIONS = 5


@dataclass(frozen=True)
class Job:
    connection: AbstractContextManager[Client]  # opened once the rest has been checked
    source: Path
    output: Path
    nlp: Language | None  # None for the embedded one
    columns: list[str]
    encoder: EncoderChoice = None  # from `settle_choice`

    @contextmanager
    def start(self, files: Sequence[Path], *settings: Any) -> Iterator[tuple[SavedStages, Shipped]]:
        """A rerun goes on from finished stages if the files and the settings are the same."""
        check_output(self.output, files)
        with self.connection as client:
            model = ship(client, self.nlp, uuid.uuid4().hex, self.encoder)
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
            cleaner = choose_cleaner(nlp, settings.get("raw", False))
            if work is not make_labels:  # A classifier knows the language that it learnt from.
                some = partitions[:: len(partitions) // SAMPLED_PARTITIONS + 1]
                texts = [text for part in some for text in part.list_texts()]
                choose = choose_embedder if work is make_vectors else choose_encoder
                sample = [texts[row] for row in choose_sample(len(texts))]
                read_content(
                    nlp, sample, cleaner, choose(nlp, self.encoder), source=str(self.source)
                )
            calls = [(_annotate, part, model, work, settings) for part in partitions]
            parts = stages.write("output", lambda: calls)
            notes = [] if work is make_labels else list_notes(partitions, model, cleaner)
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
