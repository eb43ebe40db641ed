"""Claims of your own, for `ludosim guide`. Copy this file, and see docs/tasks/test-your-advice.md."""


def go_home(moves):
    """Always bring a piece home.

    The move ends at home.
    """
    return moves.reaches_home


def flee_with_the_runner(moves):
    """Run when a chaser nears an advanced piece.

    The piece has come more than 30 squares, is not safe, and has a rival 1 to 6 squares behind it.
    """
    return (moves.source > 30) & ~moves.safe_before & (moves.chaser(moves.source) <= 6)
