"""Games that are stored, and played turn by turn."""
