"""The kind `handicap`: the head start that makes two players even."""
