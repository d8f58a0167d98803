"""The deadline, extensions and the late penalty."""
