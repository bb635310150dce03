"""The cell functions in each spreadsheet program."""

from importlib import resources


def source(name: str) -> str:
    """A file of ``templates/addin``."""
    return (resources.files("xlgen.templates") / "addin" / name).read_text(encoding="utf-8")
