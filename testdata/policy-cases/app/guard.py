"""A policy that can be imported only as part of its package."""
from google.antigravity.hooks import policy

from .names import SHELL

rules = [policy.deny(SHELL)]
