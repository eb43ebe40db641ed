"""The friendly face of the engine: states, moves, notation, records and pictures."""
