"""Code shared by k-means and hierarchical clustering."""
