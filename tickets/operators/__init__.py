"""What operators do, and their accounts."""
