"""Whether a command says that it compiles or learns depends on what earlier tests have cached."""

import re


def without_compiling_notices(text):
    return re.sub(r"^(Compiling|Learning to play) .*\n", "", text, flags=re.MULTILINE)
