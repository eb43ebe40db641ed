"""What a sweep adds to results: a column for each swept value, and curves."""
