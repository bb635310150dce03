"""Reading, editing and recalculating workbooks in tests."""

import warnings
from fractions import Fraction

import openpyxl

from tests import programs
from xlgen import recalculate


def values(path):
    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(path, data_only=True)


def in_libreoffice(paths, scratch):
    """The files after a forced recalculation. Their names must differ."""
    programs.need("soffice")
    return recalculate.convert(paths, scratch, "xlsx")


def named(sheet, name):
    """The cell, or the rows of cells, of a sheet-scoped name."""
    return sheet[sheet.defined_names[name].attr_text.rpartition("!")[2].replace("$", "")]


def edited(source, target, changes):
    """Save a copy in which, on each sheet, named cells or addresses hold new values."""
    book = openpyxl.load_workbook(source)
    for name, cells in changes.items():
        for key, value in cells.items():
            place = named(book[name], key) if key in book[name].defined_names else book[name][key]
            if isinstance(place, tuple):
                for number, cell in enumerate(cell for row in place for cell in row):
                    cell.value = value[number] if number < len(value) else None
            else:
                place.value = value
    book.save(target)
    return target


def status(sheet):
    return named(sheet, "xlgen_status").value


def close(found, exact):
    return abs(Fraction(found) - exact) <= abs(Fraction(exact)) / 10**12


def texts(sheet):
    return [value for row in sheet.values for value in row if isinstance(value, str)]
