"""A kit for TWAG's human evaluation. It holds no ratings of its own."""
