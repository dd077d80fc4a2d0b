"""The error that this package raises for problems that a user can fix."""


class TemporalError(ValueError):
    """A problem with the input or the set-up. The message names the cause and the fix."""
