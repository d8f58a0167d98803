"""What a marker reads, here or in an assistant's share, and how their marks come back."""
