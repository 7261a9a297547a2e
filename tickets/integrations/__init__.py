"""The outside world: shops, helpdesks, models, mail, files and the help centre."""
