"""The operators' console: pages rendered on the server, and the forms that they post."""
