"""What a balance study found, in words and plots."""
