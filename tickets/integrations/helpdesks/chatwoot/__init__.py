"""Chatwoot, with deskhand as an agent bot."""
