"""A whole repository, as `check` and `fix` read it: its files now or at a commit, and no more."""
