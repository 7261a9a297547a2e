"""How a tool is declared, found and called."""
