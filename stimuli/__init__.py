"""The preset designs, installed as `texture_observer.presets`."""
