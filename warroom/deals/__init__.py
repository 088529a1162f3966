"""Reading deal files, and counting and listing every deal of a setup."""
