"""What can be said about one game: its odds, its structure and their charts."""
