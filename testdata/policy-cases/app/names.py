"""Names for the rules."""
SHELL = "run_command"
