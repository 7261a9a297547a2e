"""Reading an e-mail: its words, its sender, and whether a person wrote it. Pure."""
