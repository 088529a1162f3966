"""From played games to counts, and from counts to results with their intervals."""
