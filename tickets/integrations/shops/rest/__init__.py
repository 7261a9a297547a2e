"""A shop's own back end, through a small REST API."""
