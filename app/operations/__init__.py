"""What an operator needs to run the service: its start and stop, logs, metrics and expiry."""
