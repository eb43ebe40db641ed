"""The luck of the dice: measuring it, and taking it out of win rates."""
