"""XLSX: every visible sheet that has a header."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl

from sketsa.backlog.inputs.survey import MAX_COLUMNS, Survey
from sketsa.backlog.inputs.table import Line, find_header, no_header, rows_below
from sketsa.backlog.rows import Row, tidy
from sketsa_models.errors import BacklogTooLarge, InvalidBacklog, SketsaError

MAX_UNPACKED_BYTES = 512 * 2**20
_EXCEL_ROWS = 2**20
# A format such as 000 or "LP-"0000 is part of the case number that the clerk sees.
_PADDED_NUMBER = re.compile(r'(?:"([^"]*)")?(0+)(?:"([^"]*)")?')


def workbook_rows(path: Path, survey: Survey) -> Iterator[Row]:
    # They are about styles and extensions, which are not read.
    warnings.filterwarnings("ignore", module=r"openpyxl\.")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise BacklogTooLarge(f"{path.name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Split it.")
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True, keep_links=False)) as workbook:
            yield from _rows(workbook.worksheets, survey)
    except SketsaError:
        raise
    except Exception as error:  # a damaged workbook raises a dozen types
        raise InvalidBacklog(
            f"{path.name} is damaged, has a password, or is not an XLSX workbook. Save it again as XLSX."
        ) from error


def _rows(sheets: list[Any], survey: Survey) -> Iterator[Row]:
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    survey.skipped += [f"sheet {sheet.title!r}, which is hidden" for sheet in sheets if sheet not in visible]
    headers = {sheet: find_header(_lines(sheet), survey.names) for sheet in visible}
    tables = {sheet: header for sheet, header in headers.items() if header}
    if not tables:
        raise no_header((line for sheet in visible for line in _lines(sheet)), survey.names)
    survey.skipped += [f"sheet {sheet.title!r}, which has no header" for sheet in visible if sheet not in tables]
    for sheet, header in tables.items():
        lines = (line for line in _lines(sheet) if line.number > header.number)
        yield from rows_below(header, lines, survey.columns(header.cells), sheet.title if len(tables) > 1 else "")


def _lines(sheet: Any) -> Iterator[Line]:
    # Some programs state a wrong size, which would cut rows off.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        if number > _EXCEL_ROWS:
            raise BacklogTooLarge(f"Sheet {sheet.title!r} has more rows than Excel allows.")
        # One past the limit, so that a header that is too wide is still refused.
        texts = [tidy(_as_shown(cell)) for cell in cells[: MAX_COLUMNS + 1]]
        while texts and not texts[-1]:
            texts.pop()
        yield Line(number, texts)


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and (padded := _PADDED_NUMBER.fullmatch(cell.number_format)):
        before, zeros, after = padded.groups("")
        return f"{before}{value:0{len(zeros)}}{after}"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, str):
        # Excel writes a carriage return as _x000D_.
        return value.replace("_x000D_", "\r")
    return "" if value is None else str(value)
