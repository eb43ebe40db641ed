"""What agents see: the features of a move, threats, the encoding, and arrays of moves."""
