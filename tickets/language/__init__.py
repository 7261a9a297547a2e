"""Pure functions that read what customers and models write, in English and Chinese."""
