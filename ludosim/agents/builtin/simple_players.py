"""The simple players, by label. Skill is what it takes to beat the best of them."""

RACER = "racer"  # it plays as casual players do: home, then a capture, then a new piece, then the foremost
SIMPLE_PLAYERS = {
    "fast": "fast",
    "aggressive": "aggressive",
    "mixed": "mixed",
    RACER: "thumb:order=home+capture+enter",
}
