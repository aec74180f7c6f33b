"""A user's documents to a cited abstract. `ledesmith.summarize` is the way in."""
