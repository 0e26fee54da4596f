"""Incremental trees, connection paths and forests."""
