"""The kind `guide`: a strategy guide for one set of rules. docs/guide.md defines its tables."""
