"""Typed settings and topic domains."""
