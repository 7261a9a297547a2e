"""Settings: their shape, and how they are read from YAML and the environment."""
