"""The formats of a sheet's cells, as XlsxWriter's properties. Only openpyxl reads them."""

import colorsys
import io
import re
import warnings
from contextlib import closing
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS_REVERSE
from openpyxl.xml.functions import fromstring

from ..formats import FileError

Place = tuple[int, int]  # the row and the column, from 0
Properties = dict[str, Any]

LINK_FORMULA = re.compile(r'=HYPERLINK\(\s*"([^"]+)"\s*[,)]', re.IGNORECASE)
THEME_COLOURS = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink"
# In the order of XlsxWriter's numbers, from 1.
BORDERS = (
    "thin medium dashed dotted thick double hair mediumDashed dashDot mediumDashDot dashDotDot "
    "mediumDashDotDot slantDashDot"
)
UNDERLINES = {"single": 1, "double": 2, "singleAccounting": 33, "doubleAccounting": 34}


def read_styles(data: bytes, title: str) -> tuple[dict[Place, Properties], dict[Place, str]]:
    """Each cell's format, and the targets of HYPERLINK formulas. Equal formats are one object."""
    known: dict[Any, Properties] = {}
    styles, links = {}, {}
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about parts that are not read here
            closing(load_workbook(io.BytesIO(data), read_only=True, keep_links=False)) as book,
        ):
            sheet, theme = book[title], _read_theme(data)
            sheet.reset_dimensions()  # which some programs state wrongly
            for row, cells in enumerate(sheet.iter_rows()):
                for column, cell in enumerate(cells):
                    if getattr(cell, "has_style", False):
                        if cell.style_array not in known:
                            known[cell.style_array] = _translate(cell, theme)
                        styles[row, column] = known[cell.style_array]
                    if cell.data_type == "f" and (link := LINK_FORMULA.match(str(cell.value))):
                        links[row, column] = link[1]
    except (ValueError, TypeError, LookupError, SyntaxError, OSError) as error:
        raise FileError(
            f"the formats of the sheet {title!r} are damaged. Save it again in a spreadsheet."
        ) from error
    return styles, links


def _translate(cell: Any, theme: list[str]) -> Properties:
    font, alignment = cell.font, cell.alignment
    is_filled = getattr(cell.fill, "patternType", None) == "solid"
    properties = {
        # A built-in format goes by its number, so that dates still follow the reader's locale.
        "num_format": BUILTIN_FORMATS_REVERSE.get(cell.number_format, cell.number_format),
        "font_name": font.name,
        "font_size": font.size,
        "bold": font.bold,
        "italic": font.italic,
        "font_strikeout": font.strike,
        "underline": UNDERLINES.get(font.underline),
        "font_color": _spell_colour(font.color, theme),
        "bg_color": _spell_colour(cell.fill.fgColor, theme) if is_filled else None,
        "align": alignment.horizontal,
        "valign": "vcenter" if alignment.vertical == "center" else alignment.vertical,
        "text_wrap": alignment.wrap_text,
        "indent": int(alignment.indent),
    }
    for name in ("left", "right", "top", "bottom"):
        if (side := getattr(cell.border, name)) and side.style:
            properties[name] = BORDERS.split().index(side.style) + 1
            properties[f"{name}_color"] = _spell_colour(side.color, theme)
    return {name: value for name, value in properties.items() if value}


def _read_theme(data: bytes) -> list[str]:
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/theme/theme1.xml" not in archive.namelist():
            return []
        root = fromstring(archive.read("xl/theme/theme1.xml"))
    found = [root.find(f".//{{*}}clrScheme/{{*}}{name}/*") for name in THEME_COLOURS.split()]
    return ["" if one is None else one.get("lastClr", one.get("val", "")) for one in found]


def _spell_colour(colour: Any, theme: list[str]) -> str | None:
    if colour is None or colour.type == "auto":
        return None
    code = colour.value
    if colour.type != "rgb":
        palette = theme if colour.type == "theme" else COLOR_INDEX[:64]  # then the system's own
        code = palette[code] if code < len(palette) else ""
    if not re.fullmatch("[0-9A-Fa-f]{6,8}", code):
        return None
    hue, light, saturation = colorsys.rgb_to_hls(*(one / 255 for one in bytes.fromhex(code[-6:])))
    light += colour.tint * (light if colour.tint < 0 else 1 - light)
    channels = colorsys.hls_to_rgb(hue, light, saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex().upper()
