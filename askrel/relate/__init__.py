"""Identity, inclusion and placement between the named entities of a document, as in ReRelEM."""
