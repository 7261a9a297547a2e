"""Keeping tickets and their conversations in a helpdesk in step, the same way for every kind."""
