"""Test cases for other programs that play War, and the rules that explain those programs' answers."""
