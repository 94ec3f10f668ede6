"""Relations as question templates: schemas and the built-in library."""
