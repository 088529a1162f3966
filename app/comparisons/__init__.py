"""Variants of one setup, played on the same deals and set side by side."""
