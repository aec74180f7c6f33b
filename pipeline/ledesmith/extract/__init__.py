"""Making an abstract out of what sources say, with no training: by rules and by counting."""
