"""Games that people play from different devices, revealed a battle at a time."""
