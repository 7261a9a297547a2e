"""Moving money: proposing, sending and settling refunds."""
