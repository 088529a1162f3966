"""The shape of the game: every deal of a setup, and the odds and the course of one game."""
