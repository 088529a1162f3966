"""A row for each game of a simulation, played again on demand and streamed."""
