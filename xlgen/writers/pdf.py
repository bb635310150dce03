"""The handout as a PDF, set by typst: two columns to a page, or pocket cards."""

from __future__ import annotations

import json
import re
import tempfile
from pathlib import Path
from typing import Any

import typst

from xlgen import seal
from xlgen.errors import XlgenError
from xlgen.model import Book
from xlgen.writers.handout import LEGEND, SHADES, Section, Shown, paragraphs, sections, template
from xlgen.writers.looks import INK, PALE, RULE, SHADE

MAX_FIGURES = 60_000
_SIZES = (10, 9, 8, 7.5)
"""The largest of these type sizes that fits on two pages is used."""
_CARD_SIZE = 7.5
_PAPERS = {"a4": "a4", "letter": "us-letter"}


def write(book: Book) -> bytes:
    parts = sections(book)
    figures = sum(len(table.rows) * len(table.heads) for section in parts for table in section.tables)
    if figures > MAX_FIGURES:
        raise XlgenError(
            f"its PDF would hold {figures:,} figures, and the limit is {MAX_FIGURES:,}. "
            "Use fewer dice, or leave the PDF out with --format xlsx"
        )
    sizes = (_CARD_SIZE,) if book.cards else _SIZES if figures < 3000 else (8,)
    try:
        data = _typeset(book, parts, sizes, system_fonts=False)
    except typst.TypstError:  # typst's own fonts lack a character. Only then may the machine's be used.
        try:
            data = _typeset(book, parts, sizes, system_fonts=True)
        except typst.TypstError as error:
            missing = re.search(r"text `?\"(.*)\"`? could not be displayed", error.message)
            if not missing:
                raise XlgenError(f"its PDF cannot be set ({error.message}). Use --format xlsx,html") from None
            codes = " ".join(f"U+{ord(char):04X}" for char in missing[1]) if "\\" not in missing[1] else ""
            raise XlgenError(
                f"no font on this machine has the character {missing[1]} {codes}. Take it out, install a font "
                "that has it, or leave the PDF out with --format xlsx,html"
            ) from None
    before, last, after = data.rpartition(b"startxref")
    return before + f"% {seal.BLANK}\n".encode() + last + after


def _typeset(book: Book, parts: list[Section], sizes: tuple[float, ...], system_fonts: bool) -> bytes:
    paper = _PAPERS[book.paper]
    fonts = typst.Fonts(include_system_fonts=system_fonts)
    with tempfile.TemporaryDirectory(prefix="xlgen-") as root:

        def load(name: str, data: dict[str, object]) -> typst.Compiler:
            Path(root, name).write_text(template(name), encoding="utf-8")
            return typst.Compiler(Path(root, name), root, fonts, sys_inputs={"data": json.dumps(data)})

        for size in sizes:
            data = {
                "title": book.title,
                "intro": [*paragraphs(book.note), LEGEND],
                "sections": [_section(section, size, book.cards) for section in parts],
                "colours": [INK, PALE, RULE, SHADE],
                "shades": SHADES,
                "size": size,
                "paper": paper,
                "cards": book.cards,
            }
            compiler = load("handout.typ", data)
            pages = int(compiler.query("<pages>", field="value", one=True))
            if pages <= 2:
                break
        # Under PDF/A, typst refuses a character that no font has, and does not draw a box.
        result = compiler.compile(format="pdf", pdf_standards=["a-2b"])
        if book.cards:
            Path(root, "cards.pdf").write_bytes(result)
            result = load("cards.typ", {"title": book.title, "paper": paper, "pages": pages}).compile()
    assert isinstance(result, bytes)
    return result


def _section(section: Section, size: float, cards: bool) -> dict[str, Any]:
    tables = [_table(table, size, cards) for table in section.tables]
    return section._asdict() | {"tables": tables}


def _table(table: Shown, size: float, cards: bool) -> dict[str, Any]:
    """A wide table gets smaller type. In ems, a character is about half as wide as it is high."""
    heads = [
        head.replace(" →", "\u00a0→").replace(" ↓", "\u00a0↓").replace("  ", "\n") for head in table.heads
    ]
    columns = zip(heads, *table.rows, strict=True)
    widths = [0.54 * max(map(len, [*re.split("[ \n]", head), *cells])) + 0.6 for head, *cells in columns]
    room = 229 if cards else 256
    return table._asdict() | {
        "heads": heads,
        "widths": widths,
        "size": max(5.5, min(size, room / sum(widths))),
        "breaks": len(table.rows) > (29 if cards else 36),
    }
