"""Readers that make the `examples` table."""
