"""Games that use public names only. `floptle-arcade demo --list` names them."""
