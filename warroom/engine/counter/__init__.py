"""The card counter. Only a game that has one ever compiles or calls this. docs/strategy.md describes it."""
