"""Scripted conversations that an agent must pass."""
