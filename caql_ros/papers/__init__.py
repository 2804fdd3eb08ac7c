"""The two papers' experiments, run with this package's own methods."""
