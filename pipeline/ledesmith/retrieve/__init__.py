"""Indexing the training split, and retrieving candidate templates from it."""
