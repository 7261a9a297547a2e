"""Working one ticket: a journalled agent run, from claim to conclusion."""
