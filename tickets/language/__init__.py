"""Pure functions that read what customers and models write. All patterns over words are here."""
