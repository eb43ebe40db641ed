"""Playing many games: seating, chunks, workers, tallies and statistics."""
