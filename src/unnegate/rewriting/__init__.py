"""Turning a document into affirmative prose, one faithful edit at a time."""

from unnegate.rewriting.results import Change, Left, Rewrite, Unread

__all__ = ["Change", "Left", "Rewrite", "Unread"]
