"""What the engine says when it is given something that it cannot play."""


class SetupError(ValueError):
    """Bad input. `code` is a stable word for scripts, and `loc` the path to the field at fault."""

    def __init__(self, message: str, code: str = "bad_setup", loc: tuple[str | int, ...] = ()) -> None:
        super().__init__(message)
        self.code = code
        self.loc = loc
