"""Model observers for ensemble perception. __init__.pyi lists the names, which load when used."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
