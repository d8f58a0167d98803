"""From a run of a notebook to its automatic marks, and to what a person must mark."""
