from .search import from_patches as from_patches
from .search import to_patches as to_patches
from .selection import Divergence as Divergence
from .selection import pair_histogram as pair_histogram
from .solver import fit as fit
