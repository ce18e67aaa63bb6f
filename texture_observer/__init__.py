"""Model observers for ensemble perception, and their comparison with people.

Each command is one call: `run`, `psychometric`, `compare`, `leaderboard`, `sweep`, `power`,
`write_stimuli`, `measure_files`, `synthesize` and `synthesize_trial`. Every example in these
docstrings assumes ``import numpy as np`` and ``import texture_observer as tob``.

Attributes
----------
OBSERVERS : dict
    From each name that designs and commands accept, to what makes that observer from a design.
STUDIES : dict
    From each published data set's name, which is also its preset's, to its source and credit.

Examples
--------
>>> tob.OBSERVERS["largest-items"](tob.load_design("cain2018")).parameters
{'k': 4.0}
>>> tob.STUDIES["talluri2018"].license
'MIT license'
"""

import lazy_loader

# __init__.pyi lists the names, which load when they are first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
