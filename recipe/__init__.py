"""Everything that the packaged adapter is made from, and the scripts that make it."""
