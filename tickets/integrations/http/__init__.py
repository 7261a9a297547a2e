"""The HTTP client that every integration shares."""
