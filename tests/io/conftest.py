import pytest

from spacy_textsim.io.options import ReadOptions
from spacy_textsim.io.readers import read_rows


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read the file with the given options."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(path, ReadOptions(**options))

    return save_and_read
