"""Every process of a cluster must run the same release of this package."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from distributed import Client

from ..core.errors import TextsimError

PACKAGE = "spacy-textsim"
WAIT_SECONDS = 20

_ROOT = Path(__file__).parents[1]


@cache
def describe_release() -> str:
    """The version, and a digest of code and data, in which checkouts of one version differ."""
    digest = hashlib.sha256()
    for path in sorted(_ROOT.rglob("*"), key=Path.as_posix):
        if path.suffix in (".py", ".json", ".txt", ".safetensors"):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version(PACKAGE)} (files {digest.hexdigest()[:8]})"


def check_release(who: str, theirs: str | Exception, ours: str) -> None:
    if theirs != ours:
        held = f"no usable {PACKAGE}" if isinstance(theirs, Exception) else f"{PACKAGE} {theirs}"
        raise TextsimError(
            f"{who} has {held}, and this machine has {ours}. Install the same there, with the "
            "'dask' extra, and restart it."
        )


def check_cluster(client: Client) -> None:
    address = client.scheduler.address
    try:
        client.wait_for_workers(1, WAIT_SECONDS)
    except TimeoutError:
        raise TextsimError(f"The scheduler at {address} has no workers.") from None
    # The first question needs none of our code, which another version may lack.
    for ask, arguments in ((version, [PACKAGE]), (describe_release, [])):
        ours = ask(*arguments)  # type: ignore[operator]
        answers = client.run(ask, *arguments, on_error="return")
        for worker, answer in sorted(answers.items()):
            check_release(f"The worker at {worker}", answer, ours)
    try:
        answer = client.run_on_scheduler(describe_release)
    except ImportError as error:
        answer = error
    check_release(f"The scheduler at {address}", answer, describe_release())
