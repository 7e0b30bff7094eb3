"""Holland's message-list classifier system, with the bucket brigade."""
