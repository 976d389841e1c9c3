from .solver import fit as fit
