"""The cell functions in each spreadsheet program."""

from importlib import resources

from xlgen.functions import CellError

CATEGORY = "Dice"
EXCEL_ERRORS = {
    CellError.NULL: 2000,
    CellError.DIV: 2007,
    CellError.VALUE: 2015,
    CellError.REF: 2023,
    CellError.NAME: 2029,
    CellError.NUM: 2036,
    CellError.NA: 2042,
}
"""Each error's number in VBA."""


def source(name: str) -> str:
    """A file of ``templates/addin``."""
    return (resources.files("xlgen.templates") / "addin" / name).read_text(encoding="utf-8")
