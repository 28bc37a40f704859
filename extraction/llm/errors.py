"""Why a model gave no answer. Each message is one line, fit to show a user."""


class ModelError(Exception):
    pass


class Unusable(ModelError):
    """The model replied to this request, to no use. Other requests may do better."""


class Refused(Unusable):
    pass


class CutOff(Unusable):
    """The reply or the request was too long."""


class Malformed(Unusable):
    pass


class Stopped(ModelError):
    """No call can succeed until a person acts: a bad key, no credit, a retired model."""


class OverBudget(ModelError):
    pass


class Unavailable(ModelError):
    """The server stayed busy or unreachable, or the time limit passed."""


class Transient(ModelError):
    """One call failed in a way that waiting may cure."""

    def __init__(self, message: str, *, wait: float | None = None, busy: bool = False) -> None:
        super().__init__(message)
        self.wait = wait
        self.busy = busy
        """The server asked everyone to slow down."""


class Pending(ModelError):
    """The request waits in a batch. Ask again when the batch has ended."""
