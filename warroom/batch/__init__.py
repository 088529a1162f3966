"""Playing many games of a setup, by index."""
