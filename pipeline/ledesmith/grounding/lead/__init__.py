"""A lead written a sentence at a time: align to learn from, plan, write, and check."""
