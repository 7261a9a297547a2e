"""A mailbox as a helpdesk: IMAP in, SMTP out."""
