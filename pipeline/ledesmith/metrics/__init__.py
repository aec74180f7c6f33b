"""ROUGE, and Re3Sum's four measures of an output's quality."""
