"""Gousseau and Roueff (2005): the scaling dead leaves prior."""
