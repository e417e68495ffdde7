"""Texts are linked to their neighbours, merged into groups, and named."""

from .finding import MIN_FIT, Topic, Topics, find_topics
from .members import OTHER

__all__ = ["MIN_FIT", "OTHER", "Topic", "Topics", "find_topics"]
