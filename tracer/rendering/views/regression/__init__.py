"""The views of a least-squares regression."""
