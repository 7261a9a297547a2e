"""What the model is given: instructions, history, look-ups and the token budget."""
