"""Saving and opening projects."""

from .archive import SUFFIX, Project, open_project, save_project

__all__ = ["SUFFIX", "Project", "open_project", "save_project"]
