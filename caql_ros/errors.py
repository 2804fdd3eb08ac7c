"""The two failures that reach a user as one message, with no traceback."""


class InputError(ValueError):
    """Bad input: exit status 2. The message names the file, the key and the fix."""


class RunError(RuntimeError):
    """The input was good, but the run failed: exit status 1."""
