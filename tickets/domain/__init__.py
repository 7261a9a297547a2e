"""The words that every layer shares: tickets, orders, money and errors."""
