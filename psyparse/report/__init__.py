"""Figures, tables and pages: this package draws results, and computes none."""
