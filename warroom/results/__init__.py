"""The typed results of the library. The API's schemas are made from these, and have the same fields."""
