"""Builders of the web pages, the translated notebooks and the homework. Not in the wheel."""
