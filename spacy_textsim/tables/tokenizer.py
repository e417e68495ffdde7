from collections.abc import Iterable

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

UNKNOWN = "[UNK]"
CONTINUATION = "##"
SPACE_MARK = "▁"  # SentencePiece's


def build_tokenizer(pieces: Iterable[str], lang: str) -> Tokenizer:
    """A WordPiece tokenizer in which id 0 is unknown. Without "##" pieces it looks up words."""
    vocabulary = {piece: row for row, piece in enumerate([UNKNOWN, *pieces])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token=UNKNOWN))
    tokenizer.normalizer = _build_normalizer(lang)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def _build_normalizer(lang: str) -> normalizers.Normalizer:
    # Outside English an accent tells words apart, as in Russian "мой" and "мои".
    steps = [
        normalizers.NFC(),
        normalizers.BertNormalizer(strip_accents=lang == "en"),
        normalizers.Replace("’", "'"),
    ]
    if lang == "ru":
        steps += [normalizers.Replace("ё", "е"), normalizers.Replace("\u0301", "")]
    return normalizers.Sequence(steps)
