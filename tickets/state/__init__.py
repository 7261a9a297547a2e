"""A ticket's stored state, and the rules for changing it."""
