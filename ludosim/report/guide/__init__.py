"""The strategy guide: guide.html and guide.md, from one text."""
