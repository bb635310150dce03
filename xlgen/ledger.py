"""What a workbook records about itself, so that ``xlgen check`` needs neither the recipe nor its layout.

This is a stored format. Each sheet has hidden, sheet-scoped names, which follow a renamed tab and moved cells:

    xlgen_live_KEY, xlgen_exact_KEY   a block of live cells, and the exact values that it must match
    xlgen_status                      the status cell
    xlgen_verdicts                    on About, the verdict on each sheet
    xlgen_sheet                       a Ledger, as JSON text

The inputs go by their own visible names.
"""

from __future__ import annotations

import hashlib
import json
import re
from typing import NamedTuple

from xlgen.model import Area, Sheet, on_sheet, quoted

VERSION = 1
LEDGER, STATUS, LIVE, EXACT = "xlgen_sheet", "xlgen_status", "xlgen_live_", "xlgen_exact_"
VERDICTS = "xlgen_verdicts"
SHEET_PREFIX = re.compile(r"'(?:[^']|'')+'!|[\w.]+!")


class Ledger(NamedTuple):
    version: int
    options: dict[str, object] | None
    """The recipe's [[sheet]] table; None for About."""
    part: int
    """Which of that table's sheets this is."""
    inputs: list[str]
    slack: dict[str, float]
    """Every block's key, with its allowance."""
    layout: str
    """A digest of the formulas. While it matches a fresh layout, formulas can be compared as text."""


def layout_digest(sheet: Sheet) -> str:
    lines = (SHEET_PREFIX.sub("", f) if "!" in f else f for _, _, f in sheet.formulas())
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]


def areas(sheet: Sheet) -> dict[str, Area]:
    named = {name: area for name, area in ((STATUS, sheet.status), (VERDICTS, sheet.verdicts)) if area}
    for key, pair in sheet.pairs.items():
        named |= {LIVE + key: pair.live, EXACT + key: pair.exact}
    return named


def names(sheet: Sheet) -> dict[str, str]:
    """The hidden names of a sheet, with their formulas."""
    options, part = sheet.origin or (None, 0)
    slack = {key: pair.slack for key, pair in sheet.pairs.items()}
    ledger = Ledger(VERSION, options, part, list(sheet.entries), slack, layout_digest(sheet))
    text = quoted(json.dumps(ledger._asdict(), separators=(",", ":")))
    return {LEDGER: text} | {name: on_sheet(sheet.name, str(area)) for name, area in areas(sheet).items()}


def read(formula: str) -> Ledger:
    """Raises ValueError, TypeError or KeyError for a damaged one."""
    text = "".join(re.findall(r'"((?:[^"]|"")*)"', formula)).replace('""', '"')
    fields = json.loads(text)
    if fields["version"] > VERSION:
        return Ledger(fields["version"], None, 0, [], {}, "")
    return Ledger(**fields)
