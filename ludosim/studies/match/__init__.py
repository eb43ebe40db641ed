"""The kind `match`: each line-up in each variant."""
