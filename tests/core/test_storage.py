import numpy as np
import safetensors.numpy

from spacy_textsim import TextsimError
from spacy_textsim.core.storage import pack, unpack

ARRAYS = {
    "rows": np.arange(6, dtype=np.float32).reshape(2, 3),
    "flags": np.array([True, False]),
    "none": np.empty((0, 2), np.int64),
}
SAVED = pack("sample", {"name": "tea"}, ARRAYS)


def describe(settings, arrays):
    return settings, {name: (got.dtype, got.shape, got.tolist()) for name, got in arrays.items()}


def test_no_flipped_bit_changes_what_is_read():
    expected, refused = describe({"name": "tea"}, ARRAYS), 0
    assert describe(*unpack("sample", SAVED)) == expected
    for bit in range(8 * len(SAVED)):
        damaged = bytearray(SAVED)
        damaged[bit // 8] ^= 1 << bit % 8
        try:
            assert describe(*unpack("sample", bytes(damaged))) == expected
        except TextsimError as error:
            refused += "damaged" in str(error)
    assert refused > 0.95 * 8 * len(SAVED)


def test_a_file_without_a_checksum_opens():
    plain = safetensors.numpy.save(safetensors.numpy.load(SAVED))
    assert b"crc32" in SAVED and b"crc32" not in plain
    assert describe(*unpack("sample", plain)) == describe({"name": "tea"}, ARRAYS)
