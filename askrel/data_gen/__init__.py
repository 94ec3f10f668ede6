"""From triples and text to reading-comprehension examples and splits."""
