"""Explorers and questions that work on a web page with no kernel. Any page can hold them."""
