"""Any other system, by Standard Webhooks."""
