"""The shop's help centre, searched by section."""
