"""Reading what is stored, for the API, the console and the commands."""
