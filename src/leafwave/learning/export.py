"""A network to and from an ONNX file, which holds a graph and numbers and can run no code."""

import io
import json
import os
import warnings
from collections.abc import Mapping

import onnx
import torch
from onnx import numpy_helper

from leafwave.denoisers.leafnet import INPUT, OUTPUT, RECIPE_KEY
from leafwave.learning.network import Network
from leafwave.outputs import atomic


def save(network: Network, path: str | os.PathLike[str], recipe: Mapping[str, object]) -> None:
    """Write the network, for images of any size, with its recipe in the file's metadata."""
    buffer = io.BytesIO()
    sides = {2: "height", 3: "width"}
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs onnxscript.
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.filterwarnings("ignore", "Constant folding")
        torch.onnx.export(
            network,
            (torch.zeros(1, 1, 32, 32),),
            buffer,  # type: ignore[arg-type]
            input_names=[INPUT],
            output_names=[OUTPUT],
            dynamic_axes={INPUT: sides, OUTPUT: sides},
            opset_version=17,
            do_constant_folding=False,  # keeps the weights' names, for `load`
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.set_model_props(model, {RECIPE_KEY: json.dumps(recipe)})
    with atomic(path) as draft:
        draft.write_bytes(model.SerializeToString())


def load(path: str | os.PathLike[str]) -> Network:
    """The network that `save` wrote, ready for more training."""
    network = Network()
    tensors = onnx.load(os.fspath(path), load_external_data=False).graph.initializer
    network.load_state_dict({t.name: torch.tensor(numpy_helper.to_array(t)) for t in tensors})
    return network
