"""The lessons as PDF files: a browser prints each one, and then they are bound."""
