"""Running past tickets and refund proposals again, with no effects."""
