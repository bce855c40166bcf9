"""The two ways in which a job ends early."""


class StepforwardError(Exception):
    """A problem with the user's input. Its text names the thing, what was found and the way out."""


class Cancelled(Exception):
    """The user pressed Stop."""
