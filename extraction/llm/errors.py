"""Why a model gave no answer. Each message is one line, fit to show a user."""

from extraction.errors import Refused


class ModelError(Refused):
    pass


class Unusable(ModelError):
    """This request got no usable reply. Other requests may still succeed."""


class Declined(Unusable):
    """The model refused."""


class Rejected(Unusable):
    """The server found fault with the request itself."""


class CutOff(Unusable):
    """The reply or the request was too long."""


class TooLarge(CutOff):
    """The request does not fit in the model's context. Learning that costs little or nothing."""


class Overthought(Unusable):
    """Thinking left no room for the answer, which a shorter request would not mend."""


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


class Interrupted(ModelError):
    """The work was cancelled or stopped elsewhere."""
