"""Catching a plug-in that raises, hangs or crashes, and reporting how to see it again."""
