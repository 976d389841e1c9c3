"""Laparra et al. (2008): support vector regression in a steerable pyramid."""
