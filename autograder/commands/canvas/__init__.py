"""`roster`, `collect` and `export` with `--canvas`: `fetching` has the first two, and `posting` the third."""
