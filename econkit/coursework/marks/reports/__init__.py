"""How a class did, on one problem set and across several."""
