"""The explorer: a Textual app around one experiment."""
