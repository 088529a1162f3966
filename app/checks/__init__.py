"""Test cases for other programs, and checks of their results. Nothing is stored, and no program is run."""
