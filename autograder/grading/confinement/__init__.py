"""Keeps students' code away from the instructor's files and the network, as well as this machine allows."""

from autograder.grading.confinement.choosing import Confinement, Method, confine, require_confinement

__all__ = ["Confinement", "Method", "confine", "require_confinement"]
