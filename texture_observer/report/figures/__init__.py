"""Figures, each from the tables of one section."""
