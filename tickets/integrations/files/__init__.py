"""Readers for the ticket and order files that people bring."""
