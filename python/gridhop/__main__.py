"""``python -m gridhop`` is the ``gridhop`` command."""

import sys

from _gridhop_command import main

if __name__ == "__main__":
    sys.exit(main())
