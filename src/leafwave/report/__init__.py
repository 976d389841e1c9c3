"""The style of figures, and the formats of tables, the page and the write-up."""
