"""The compiled core: lanes, packed positions, dice, the move generator and the turn."""
