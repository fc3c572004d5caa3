"""A refusal is an ordinary result. Anything else that is raised is a bug."""


class Refusal(Exception):
    """Says what was wrong, then what to do next."""

    def __init__(self, reason: str, next_step: str = "") -> None:
        super().__init__(reason, next_step)
        self.reason = reason
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.reason} {self.next_step}".strip()


def why(error: OSError) -> str:
    """The system's own words, such as "No space left on device", without the errno and path."""
    return (error.strerror or str(error)).rstrip(".")


def reason_of(fault: Refusal | OSError) -> str:
    """With a full stop."""
    return f"{why(fault) if isinstance(fault, OSError) else fault.reason.rstrip('.')}."
