"""Separate random streams, so that no training display is also a tested one."""

EXPERIMENT, TRAINING, MATCHING, RESAMPLING = range(4)
