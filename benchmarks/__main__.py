"""python -m benchmarks [SECTION...]: leafwave beside its peers, in one run, on one thread."""

import os
import sys

# Before numpy loads its BLAS.
os.environ.update(
    dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
)

from tabulate import tabulate

from benchmarks import ffdnet, overhead, peers, scaling, search, startup, svm

SECTIONS = {
    "ffdnet": ffdnet.run,
    "svm": svm.run,
    "search": search.run,
    "peers": peers.run,
    "scaling": scaling.run,
    "overhead": overhead.run,
    "startup": startup.run,
}

names = sys.argv[1:] or list(SECTIONS)
if not set(names) <= set(SECTIONS):
    sys.exit(f"choose sections from {', '.join(SECTIONS)}")
for name in names:
    print(f"\n{tabulate(SECTIONS[name](), 'keys', 'github', disable_numparse=True)}", flush=True)
