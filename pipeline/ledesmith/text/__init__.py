"""Tokens, paragraphs and sentences."""
