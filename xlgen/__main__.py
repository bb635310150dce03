"""``python -m xlgen``."""

from xlgen.cli import main

raise SystemExit(main())
