"""The marking page that `econkit mark` opens. It runs no student's code."""
