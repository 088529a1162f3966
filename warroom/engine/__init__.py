"""The general engine: every rule, for any number of players, in small compiled functions."""
