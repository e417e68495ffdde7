"""The pipeline and its encoder travel to each worker once, and are loaded there once."""

import hashlib
import math
import os
import pickle
import threading
from dataclasses import dataclass
from typing import cast

import cloudpickle
from distributed import Client, Worker, WorkerPlugin, get_worker
from spacy.language import Language
from threadpoolctl import threadpool_limits

from ..core import progress, threads
from ..pairs.pipelines import load_embedded_pipeline
from ..vectors.job_encoder import EncoderChoice, JobEncoder
from .memory import measure_room
from .versions import check_cluster, check_release, describe_release

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Shipped:
    """What tasks hold in place of the pipeline."""

    name: str

    def load(self) -> Language:
        return self.load_with_encoder()[0]

    def load_with_encoder(self) -> tuple[Language, EncoderChoice]:
        worker = get_worker()
        with _LOADING:
            return cast(_Carrier, worker.plugins[self.name]).load(worker)


class _Carrier(WorkerPlugin):
    """The scheduler also hands a plugin to workers that join or restart later."""

    idempotent = True

    def __init__(self, nlp: Language | None, encoder: EncoderChoice) -> None:
        self.pickled = cloudpickle.dumps((nlp, encoder))
        self.release, self.sender = describe_release(), os.getpid()
        self.loaded: tuple[Language, EncoderChoice] | None = None

    def load(self, worker: Worker) -> tuple[Language, EncoderChoice]:
        if self.loaded is None:
            check_release(f"The worker at {worker.address}", describe_release(), self.release)
            if os.getpid() != self.sender:
                _leave_threads_and_terminal_to_dask()
            Language()  # Making one registers the plugins' factories, and unpickling one does not.
            nlp, encoder = pickle.loads(self.pickled)
            self.loaded = nlp or load_embedded_pipeline(), encoder
        return self.loaded


def _leave_threads_and_terminal_to_dask() -> None:
    threads.MAX_THREADS, progress.QUIET_SECONDS = 1, math.inf
    threadpool_limits(1)


def digest_pipeline(nlp: Language | None, encoder: EncoderChoice = None) -> str:
    if encoder is not None:
        name = encoder.fingerprint if isinstance(encoder, JobEncoder) else encoder
        return f"{digest_pipeline(nlp)}-{name}"
    if nlp is None:
        return "embedded"
    # The vocabulary's strings grow with use, and change no result.
    content = nlp.config.to_str().encode() + nlp.to_bytes(exclude=["strings", "meta.json"])
    return hashlib.sha256(content).hexdigest()[:16]


def ship(
    client: Client,
    nlp: Language | None,
    name: str,
    encoder: EncoderChoice = None,
    job_bytes: int = 0,
) -> Shipped:
    """None stands for the embedded pipeline, which every worker has. `encoder` is settled."""
    check_cluster(client)
    measure_room(client, job_bytes)
    shipped = Shipped(f"textsim-{name}")
    client.register_plugin(_Carrier(nlp, encoder), shipped.name)
    return shipped
