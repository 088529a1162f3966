"""What can be said about one game: its odds, and its structure."""
