"""The package that holds the policy module."""
