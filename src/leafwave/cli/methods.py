"""`leafwave methods`."""

from leafwave.cli.messages import say


def methods() -> None:
    """List the denoising methods."""
    from leafwave.denoisers.catalog import CATALOG, DEFAULT_METHOD

    width = max(map(len, CATALOG))
    for name, method in CATALOG.items():
        default = " (default)" if name == DEFAULT_METHOD else ""
        missing = "" if method.installed else " (not installed)"
        say(f"{name:{width}}  {method.summary}{default}{missing}")
