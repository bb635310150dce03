"""Named game rules, built on ``dice`` and the standard library alone."""
