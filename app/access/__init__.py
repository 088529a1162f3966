"""Who may do what, and how much: the key, guests and quotas."""
