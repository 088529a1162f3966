"""Long work in the background: one life cycle for every kind of job."""
