"""The tasks that move an entry from capture to callout. They hold no rules."""
