"""The game and its mathematics. No HTTP, no SQL, no settings."""

# Moves when a (setup, seed, index) would give another game; never for speed.
ENGINE_VERSION = 1
