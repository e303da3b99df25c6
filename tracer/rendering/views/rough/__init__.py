"""The views of a rough-set analysis."""
