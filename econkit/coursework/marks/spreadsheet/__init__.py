"""The marking sheet: writing it, and taking in what was typed in any copy."""
