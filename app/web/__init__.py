"""What a browser sees: the table and its cards."""
