"""The HTML report, and the summary that ends a run."""
