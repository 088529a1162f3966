"""What an operator needs to leave the service running: logs, metrics and expiry."""
