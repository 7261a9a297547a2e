"""Retries, circuit breakers and limits on concurrent calls."""
