"""`ludosim.Positions`: the engine, for arrays of positions."""
