"""What gathers the whole study: the page, the write-up and the pictures."""
