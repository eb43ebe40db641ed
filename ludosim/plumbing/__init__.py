"""What any program needs: errors, reading input, writing files, and telling the user of a wait."""
