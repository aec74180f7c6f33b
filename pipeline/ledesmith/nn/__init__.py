"""Shared blocks, the one trainer and the one beam search."""
