"""A game as a Markov chain, and the two ways to solve it."""
