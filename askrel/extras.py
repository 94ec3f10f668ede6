"""The optional parts of an install."""

import sys
from importlib.util import find_spec

from askrel.errors import AskrelError

_MODULES = {"plots": ("matplotlib",), "ray": ("ray",), "serve": ("fastapi", "fastapi_offline", "uvicorn")}


def require(extra: str) -> None:
    """Refuse to go on without an extra, and give the command that installs it.

    The command names the extra's own libraries, so it works whether askrel came from a clone, a wheel or git.
    """
    if all(map(find_spec, _MODULES[extra])):
        return
    from importlib.metadata import requires

    parts = (each.partition(";") for each in requires("askrel") or ())
    wanted = " ".join(f'"{library}"' for library, _, marker in parts if f'"{extra}"' in marker)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    raise AskrelError(f"The {extra} extra is not installed. Run: {python} -m pip install {wanted}")
