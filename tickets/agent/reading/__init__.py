"""Reading customers' messages and the agent's replies, with a model and by words."""
