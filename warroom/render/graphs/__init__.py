"""The state graph of a small game as a picture, and in Graphviz's language."""
