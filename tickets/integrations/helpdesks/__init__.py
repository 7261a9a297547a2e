"""Where tickets come from and answers go: one folder for each kind of helpdesk."""
