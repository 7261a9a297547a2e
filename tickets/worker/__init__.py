"""Celery: the broker, the worker and its sweeper."""
