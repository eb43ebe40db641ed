"""Ludo strategy research: compare agents across rule variants.

The names in `__all__` are the public surface, with the modules `ludosim.plots` and `ludosim.envs`.
All other modules are private.
"""

import lazy_loader

from ludosim.plumbing.version import VERSION

__version__ = VERSION

# __init__.pyi lists the names. Each is imported on first use, so that `ludosim --help` does not load numba.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in (*_names, "__version__") if name not in ("envs", "plots")]
