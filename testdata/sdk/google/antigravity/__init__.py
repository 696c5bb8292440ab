"""A stand-in for the Antigravity SDK, for tests: it follows the behaviour measured on version 0.1.14."""
