"""The setup that games and jobs start from: players, deck, rules, hands and seed."""
