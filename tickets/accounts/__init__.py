"""Operators and API keys: who exists, and how they prove it."""
