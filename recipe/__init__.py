"""Rebuilds the reader and the scout that askrel ships. See README.md beside this file."""
