"""Scoring whole systems: in a run, from anyone's files, and by people."""
