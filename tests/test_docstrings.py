"""Every public name says what it takes and gives, and its example runs."""

import doctest
import inspect
import re

import numpy as np
import pytest

import texture_observer as tob

NAMES = [name for name in tob.__all__ if callable(getattr(tob, name))]


def section(text, title):
    found = re.search(rf"^{title}\n-+\n(.*?)(?=\n\n\w+\n-{{3}}|\Z)", text, re.M | re.S)
    return found[1] if found else ""


def arguments(thing):
    if not inspect.isclass(thing):
        return list(inspect.signature(thing).parameters)
    if issubclass(thing, tob.Observer):
        own = set(thing.parameter_names) - (
            {"beta"} if thing is tob.StandardBayesObserver else set()
        )
        return ["design", *own]
    if issubclass(thing, Exception) or thing is tob.Design:
        return []
    return list(inspect.signature(thing).parameters)


@pytest.mark.parametrize("name", NAMES)
def test_each_argument_and_the_result_are_described(name):
    thing = getattr(tob, name)
    text = inspect.cleandoc(thing.__doc__)
    listed = section(text, "Parameters") + "\n" + section(text, "Attributes")
    headings = " ".join(line.partition(":")[0] for line in listed.splitlines() if line[:1] != " ")
    assert set(arguments(thing)) <= set(re.findall(r"\w+", headings))
    if not inspect.isclass(thing) and inspect.signature(thing).return_annotation is not None:
        assert section(text, "Returns")


@pytest.mark.parametrize("name", ["", *NAMES])
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEXTURE_OBSERVER_DATA", str(tmp_path))
    text = getattr(tob, name, tob).__doc__
    example = doctest.DocTestParser().get_doctest(text, {"tob": tob, "np": np}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted and not failed
