"""What people and mail programs write in a mail, in many languages."""
