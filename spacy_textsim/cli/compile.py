import logging

from ..core.first_run import EVERYTHING, FIRST_RUN, TITLE, compile_kernel, list_kernels
from ..core.progress import track

logger = logging.getLogger(__name__)


def compile() -> None:
    """Compile all the loops now, so that no later command waits for them."""
    FIRST_RUN.command = EVERYTHING
    # The other processes start with the slowest, and this one joins them where they meet.
    kernels = list_kernels(EVERYTHING)[::-1]
    for name, types in track(kernels, TITLE):
        compile_kernel(name, types)
    logger.info(f"{len(kernels)} loops are ready.")
