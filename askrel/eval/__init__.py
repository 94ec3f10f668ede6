"""Metrics, experiments and baselines."""
