"""Many games of one setup, counted."""
