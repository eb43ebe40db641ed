"""A GPU for machines that have none. `python tests/gpu/simulated_gpu.py FOLDER` builds its driver there.

With LD_LIBRARY_PATH=FOLDER, the real cuda-core then loads ludosim's real PTX, and the CPU runs it, slowly.
It shows that the results are right, and nothing about speed or about threads that run at the same time.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path

SIMULATOR = Path(__file__).with_name("simulator")


def build_driver(folder):
    folder.mkdir(parents=True, exist_ok=True)
    translator = shlex.join([sys.executable, str(SIMULATOR / "translate.py")])
    settings = [f"-DTRANSLATOR={json.dumps(translator)}", f"-DFOLDER={json.dumps(str(folder.absolute()))}"]
    flags = ["-O2", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", *settings]
    subprocess.run(["cc", *flags, SIMULATOR / "libcuda.c", "-o", folder / "libcuda.so.1", "-ldl"], check=True)
    return folder


if __name__ == "__main__":
    build_driver(Path(sys.argv[1]))
