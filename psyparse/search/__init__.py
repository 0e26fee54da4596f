"""Tregex patterns over whole trees, and over the incremental tree of each word."""

from psyparse.search.pattern import Pattern, compile_pattern, search
from psyparse.search.results import SearchResult

__all__ = ["Pattern", "SearchResult", "compile_pattern", "search"]
