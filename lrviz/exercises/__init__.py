"""Exercises that name the mistake."""

from lrviz.exercises.checker import EXERCISES, Feedback, check

__all__ = ["EXERCISES", "Feedback", "check"]
