"""A game as someone noted it at a table, read into a record. docs/reference/records.md lists the forms."""
