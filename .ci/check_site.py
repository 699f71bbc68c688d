"""Checks that a built site has every public name in its API reference, and that its search knows the usual words."""

import json
import sys
from pathlib import Path

import floptle_arcade
import floptle_arcade.testing

site = Path(sys.argv[1])
reference = (site / "docs" / "site" / "api.html").read_text(encoding="utf-8")
names = [f"{module.__name__}.{name}" for module in (floptle_arcade, floptle_arcade.testing) for name in module.__all__]
names += [f"floptle_arcade.{name}" for name in ("Input.presses", "Input.held_secs", "InputNode.input", "Match.world")]
missing = [name for name in names if f'id="{name}"' not in reference]
assert not missing, f"The API reference lacks {missing}"

index = (site / "searchindex.js").read_text(encoding="utf-8")
terms = json.loads(index[index.index("(") + 1 : index.rindex(")")])["terms"]
assert {"gamepad", "remap", "rollback"} <= terms.keys()
