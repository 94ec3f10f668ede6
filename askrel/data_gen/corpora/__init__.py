"""Readers of public corpora: rows of questions become `Example`s, and texts with triples `LabelledText`s."""
