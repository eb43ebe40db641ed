"""The kind `guide`: a strategy guide for one set of rules. See docs/tasks/make-a-strategy-guide.md."""
