"""The models that an agent can run on."""
