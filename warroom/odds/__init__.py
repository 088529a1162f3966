"""What can be said about one game: its odds, and the course that it took."""
