"""How code is compiled, cached and paused."""
