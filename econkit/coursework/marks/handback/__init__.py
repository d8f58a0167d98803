"""What goes back to the platform and to students: the upload, and the feedback."""
