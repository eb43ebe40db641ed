"""A game as someone noted it at a table, read into a record. docs/formats/records.md lists the forms."""
