"""What goes in: cards, hands and rules, and the reading and checking of them."""
