"""Rankers of a forest: heuristics and networks, their training and their storage."""
