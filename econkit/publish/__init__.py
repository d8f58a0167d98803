"""All that students get, from the notebooks alone: the book, and their own repository."""
