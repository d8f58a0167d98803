"""Slides for each week, picked from its notebook."""
