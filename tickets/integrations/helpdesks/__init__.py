"""Where tickets come from and answers go: one file for each kind of helpdesk."""
