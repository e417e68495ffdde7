"""The options for reading a file."""

from dataclasses import dataclass

from ..core.errors import TextsimError

NO_DELIMITER = "none"
QUOTINGS = ("standard", "none")


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about a file. Whatever is None comes from the file itself."""

    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None  # counts from 1; 0 means that there is no header
    sheet: str | None = None
    format: str | None = None
    quoting: str | None = None

    def __post_init__(self) -> None:
        if self.quoting not in (None, *QUOTINGS):
            raise TextsimError(f"--quoting takes {' or '.join(QUOTINGS)}, not {self.quoting!r}.")
        if self.delimiter is not None and self.delimiter != NO_DELIMITER:
            if self.delimiter.lower() in (r"\t", "tab"):
                object.__setattr__(self, "delimiter", "\t")
            if len(self.delimiter) != 1 or self.delimiter in '"\r\n':
                raise TextsimError(
                    f"--delimiter takes tab, none or one character, not {self.delimiter!r}."
                )
        if self.header_row is not None and self.header_row < 0:
            raise TextsimError("--header-row counts from 1, and 0 means that there is no header.")
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
            except LookupError:
                raise TextsimError(
                    f"--encoding takes a name such as utf-8 or cp1251, not {self.encoding!r}."
                ) from None
