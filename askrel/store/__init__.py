"""The SQLite store and its exports."""
