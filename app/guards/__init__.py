"""Who may use the service: by host name, by the web page that asks, and by the caller's key or address."""
