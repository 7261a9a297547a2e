"""Erasing customers' data, on request and after the retention period."""
