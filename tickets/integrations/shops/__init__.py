"""Where orders are read and refunds are sent."""
