import datetime
import subprocess
import sys

import openpyxl
import pytest
from openpyxl.styles import Color, PatternFill
from xlsxwriter import Workbook

from spacy_textsim.io.readers import read_rows
from spacy_textsim.io.writers import write_rows

SHOWN = [
    (2134, "00000", "02134"),
    (1234567, "00000;@", "1234567"),
    (12345678, r"000\-00\-0000", "012-34-5678"),
    (7, '"ID-"0000', "ID-0007"),
    (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
    (2134, r"[<=99999]00000;00000\-0000", "02134"),
    (21340001, r"[<=99999]00000;00000\-0000", "02134-0001"),
    (7.5, "000.00", "007.50"),
    (7.125, "000.00", "007.125"),
    (-7, "000", "-007"),
    (0.25, "00%", 0.25),
    (1234.5, "#,##0.000", 1234.5),
    (7, '0" 00"', 7),
    ("n/a", "00000", "n/a"),
]


def test_numbers_keep_their_leading_zeros(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("B2", "code")
        for row, (number, code, _) in enumerate(SHOWN, 2):
            sheet.write(row, 1, number, book.add_format({"num_format": code}))
    rows = read_rows(tmp_path / "a.xlsx")
    assert rows.values("code") == [shown for _, _, shown in SHOWN]
    write_rows(rows, tmp_path / "out.xlsx")
    _, *cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.number_format) for cell in cells] == [one[:2] for one in SHOWN]


def test_formats_and_links_follow_their_rows(tmp_path, caplog):
    url = "https://example.com/a%20b?x=1&y=2#top"
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        look = {"italic": True, "font_color": "#112233", "bg_color": "#FFEE00", "bottom": 6}
        sheet.write("B1", "Tickets")
        sheet.write_row("B3", ["text", "day", "share"], book.add_format({"bold": True}))
        sheet.write("B4", "dropped")
        sheet.write_url("B6", url, book.add_format(look), "=kept", "Open it")
        sheet.write("C6", datetime.date(2024, 1, 2), book.add_format({"num_format": 14}))
        sheet.write("D6", 0.25, book.add_format({"num_format": "0.0%", "align": "center"}))
        sheet.write_formula("B7", '=HYPERLINK("mailto:a@example.com","Mail")', value="Mail")
        sheet.write_url("C7", r"external:notes\a.docx", string="Notes")
        sheet.write_url("D7", "internal:Sheet1!A1", string="Top")
    rows = read_rows(tmp_path / "a.xlsx").take([1, 2]).with_columns(score=[1, 2])
    write_rows(rows, tmp_path / "out.xlsx")
    header, (text, day, share, score), last = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert header[0].font.bold and text.font.italic and text.border.bottom.style == "double"
    assert (text.font.color.rgb, text.fill.fgColor.rgb) == ("FF112233", "FFFFEE00")
    assert (text.value, text.data_type, text.hyperlink.tooltip) == ("=kept", "s", "Open it")
    assert f"{text.hyperlink.target}#{text.hyperlink.location}" == url
    assert (day.value.day, day.style_id > 0, day.number_format) == (2, True, "mm-dd-yy")
    assert (share.value, share.number_format) == (0.25, "0.0%")
    assert (share.alignment.horizontal, score.number_format) == ("center", "General")
    assert [cell.value for cell in last] == ["Mail", "Notes", "Top", 2]
    assert [cell.hyperlink.target for cell in last[:2]] == ["mailto:a@example.com", r"notes\a.docx"]
    assert "1 cell(s) without their links" in caplog.text


def test_a_theme_colour_keeps_its_shade(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "text"
    book.active["A1"].fill = PatternFill("solid", Color(theme=0, tint=-0.15))
    book.save(tmp_path / "a.xlsx")
    write_rows(read_rows(tmp_path / "a.xlsx"), tmp_path / "out.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A1"]
    assert cell.fill.fgColor.rgb == "FFD9D9D9"  # Excel's "White, darker 15%"


FULL_DISK = """
import resource, sys
from pathlib import Path
from spacy_textsim.core.errors import TextsimError
from spacy_textsim.io import rows, writers
from spacy_textsim.io.xlsx import writer
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    writers.write_rows(rows.Rows.from_columns({"n": range(3000)}), Path(sys.argv[1]))
except TextsimError as error:
    sys.exit(str(error))
"""


def test_a_full_disk_gives_one_line(tmp_path):
    pytest.importorskip("resource")
    path = tmp_path / "out.xlsx"
    path.write_text("earlier")
    command = [sys.executable, "-B", "-c", FULL_DISK, path]
    (line,) = subprocess.run(
        command, capture_output=True, text=True, check=False
    ).stderr.splitlines()
    assert "out.xlsx: cannot be written" in line and path.read_text() == "earlier"
