"""The two failures that reach a user as one message, with no traceback."""


class InputError(ValueError):
    """Bad input: exit status 2. The message names the file, the key and the fix."""


class RunError(RuntimeError):
    """The input was good, but the run failed: exit status 1."""


def explain(error: Exception) -> str:
    """An error's message, which for the system's errors is the file and the cause, with no error number."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
