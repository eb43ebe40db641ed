"""`analyse`, `review`, the replay page, `Positions` and `audit_dice`."""
