"""Samples, replication, scoring and evaluation. Everything here returns results and draws nothing."""
