"""make notebooks: run each notebook, and save it with outputs that say nothing of this machine."""

import base64
import io
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image, ImageChops

FOLDER = Path(__file__).parent
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))


def executed(path: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    client.execute(cwd=FOLDER)
    notebook.metadata.language_info = {"name": "python"}
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if "image/png" in output.get("data", {}):
            output.data["image/png"] = _compressed(output.data["image/png"])
    return notebook


def _compressed(png: str) -> str:
    """The same pixels, in one channel if they are grey."""
    colour = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    grey = colour.convert("L")
    has_colour = ImageChops.difference(colour, grey.convert("RGB")).getbbox()
    (colour if has_colour else grey).save(file := io.BytesIO(), "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


if __name__ == "__main__":
    for path in NOTEBOOKS:
        nbformat.write(executed(path), path)
