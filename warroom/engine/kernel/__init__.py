"""The tuned kernel for two players. docs/internals/kernel.md explains it."""
