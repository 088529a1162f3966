"""The commands that need no server: the library, with the service's limits and its JSON."""
