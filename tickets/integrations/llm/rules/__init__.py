"""The `rules` model: it works tickets by matching words, with no key and no network."""
