"""Where orders are read and refunds are sent: one folder for each kind of shop."""
