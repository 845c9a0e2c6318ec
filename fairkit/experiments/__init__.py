"""Runs and measurements as values, the store that keeps their results, and plans that fill it."""
