"""Stripe, paying the refunds of a file or rest shop."""
