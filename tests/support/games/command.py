"""The floptle-arcade command."""

import sys

from floptle_arcade.cli import main

raise SystemExit(main(sys.argv[1:]))  # with these given, it does not start Python again
