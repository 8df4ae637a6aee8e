"""The ``gridhop`` command.

It stands outside the package so that it starts without importing NumPy, which takes longer than
most commands do.
"""

import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec


def main() -> int:
    """Run the command line and return its exit status."""
    package = find_spec("gridhop")
    spec = package and PathFinder.find_spec("gridhop._core", package.submodule_search_locations)
    if spec is None or spec.loader is None:
        sys.exit("gridhop's extension module is missing: install gridhop again")
    core = module_from_spec(spec)
    spec.loader.exec_module(core)
    # Python's own handler for Ctrl-C would not run until the command returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return int(core.run_command(["gridhop", *sys.argv[1:]]))
