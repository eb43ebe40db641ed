"""A position's failed tries and turns left, in the words that every picture and page uses."""

from ludosim.rules.rules import Rules


def count_words(rules: Rules, tries: int, turns_left: int | None) -> list[str]:
    """None for a count that the rules do not keep, or for tries before one has failed."""
    words = [f"{tries} of {rules.entry_tries} tries used"] if tries else []
    if turns_left is not None:
        words.append({0: "no turn left", 1: "last turn"}.get(turns_left, f"{turns_left} turns left in all"))
    return words
