"""An exported file of orders."""
