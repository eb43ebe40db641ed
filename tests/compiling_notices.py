"""Whether a command says that it compiles depends on which tests have filled the cache before it."""

import re


def without_compiling_notices(text):
    return re.sub(r"^Compiling .*\n", "", text, flags=re.MULTILINE)
