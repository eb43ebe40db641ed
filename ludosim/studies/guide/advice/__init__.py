"""Common advice, put to the test: which matches to play, and what to make of them."""
