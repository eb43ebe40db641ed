"""The kind `guide`: a strategy guide for one set of rules. docs/reference/guide.md defines its tables."""
