"""The map of a repository, which `check --format html` draws."""
