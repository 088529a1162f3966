"""What comes out: models that the library returns and the API serves as they are."""
