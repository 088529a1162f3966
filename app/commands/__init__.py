"""`warroom play` and `warroom simulate`: the engine and the schemas of the API, with no server."""
