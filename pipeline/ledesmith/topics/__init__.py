"""From section labels to topics, and from topics to a detector that labels any paragraph."""
