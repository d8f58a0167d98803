"""The book: each lesson as a web page, which Sphinx joins with navigation and search."""
