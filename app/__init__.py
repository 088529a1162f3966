"""Warroom: the card game War as a web API."""
