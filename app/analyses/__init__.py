"""Exact answers from the Markov chain of a game, its state graph, and the size of its state space."""
