"""How evidence becomes a verdict, for any paper's claims."""
