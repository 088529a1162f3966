"""The solver that builds every state and transition of a chain."""
