"""One game's odds."""
