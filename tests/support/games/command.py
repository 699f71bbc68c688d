"""The floptle-arcade command."""

from floptle_arcade.cli import main

raise SystemExit(main())
