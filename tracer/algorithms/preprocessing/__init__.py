"""Code shared by normalization and binning, which transform a table."""
