"""Bundled recipes, and the sources of the handouts and add-ins. Installed as ``xlgen.templates``."""
