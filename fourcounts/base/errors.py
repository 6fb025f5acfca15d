"""The errors that are a user's to fix. The CLI prints them without a traceback."""


class InputError(ValueError):
    """A file, rubric or argument was refused. The message says where, what, and what to do."""


class StoreError(InputError):
    """The store or the warehouse cannot be read or written."""
