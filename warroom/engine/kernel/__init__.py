"""The tuned kernel for two players. docs/performance.md explains it."""
