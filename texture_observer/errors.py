"""The errors that a user can fix, and words that messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something given to the library is wrong. The message says what, where, and the fix.

    Examples
    --------
    >>> try:
    ...     tob.load_design("cain218")
    ... except tob.InputError as error:
    ...     print("Did you mean 'cain2018'?" in str(error))
    True
    """


class NotApplicableError(InputError):
    """An observer can't do a design's task. It is a kind of `InputError`.

    Attributes
    ----------
    observer, reason : str
        Its name, and why not.

    Examples
    --------
    >>> try:
    ...     tob.TotalAreaObserver(tob.load_design("li2017"))
    ... except tob.NotApplicableError as error:
    ...     print(error.observer)
    total-area
    """

    observer = ""
    reason = ""


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """A message for a mistyped name, with the nearest valid one."""
    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return f"unknown {kind} '{name}'.{hint} Valid: {', '.join(names)}."


def counted(count: int, noun: str) -> str:
    """'1 file', or '2 files'."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
