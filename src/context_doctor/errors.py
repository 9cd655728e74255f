"""The one error that callers see."""


class InputError(Exception):
    """A request that cannot be carried out. The message is one line: the input and the cause."""
