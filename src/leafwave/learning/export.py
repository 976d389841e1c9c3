"""A network to and from an ONNX file, which holds a graph and numbers and can run no code."""

import io
import json
import os
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from leafwave.denoisers.leafnet import RECIPE_KEY
from leafwave.learning.network import Finding, Network
from leafwave.outputs import atomic

_HALF = ".half"


def save(network: Network, path: str | os.PathLike[str], recipe: Mapping[str, object]) -> None:
    """Write the network, for images of any size, with its recipe in the file's metadata."""
    inputs = {"image": torch.zeros(1, network.channels, 32, 32)}
    if not network.blind:
        inputs["sigma"] = torch.ones(1, 1, 1, 1)
    outputs = list(Finding._fields) if network.blind else ["noise"]
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs onnxscript.
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.filterwarnings("ignore", "Constant folding")
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={
                name: {2: f"{name} rows", 3: f"{name} columns"} for name in ("image", *outputs)
            },
            opset_version=17,
            do_constant_folding=False,  # keeps the weights' names, for `load`
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    _halve(model.graph)
    helper.set_model_props(model, {RECIPE_KEY: json.dumps({"format": 2, **recipe})})
    with atomic(path) as draft:
        draft.write_bytes(model.SerializeToString())


def load(path: str | os.PathLike[str]) -> Network:
    """The network that `save` wrote, ready for more training."""
    graph = onnx.load(os.fspath(path), load_external_data=False).graph
    channels = graph.input[0].type.tensor_type.shape.dim[1].dim_value
    network = Network(channels, blind=len(graph.input) == 1)
    weights = {t.name.removesuffix(_HALF): numpy_helper.to_array(t) for t in graph.initializer}
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network


def _halve(graph: onnx.GraphProto) -> None:
    """Store the weights in 16 bits. They are widened again, once, when the model is opened."""
    for tensor in graph.initializer:
        name, halved = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
        tensor.CopyFrom(numpy_helper.from_array(halved, name + _HALF))
        graph.node.insert(
            0, helper.make_node("Cast", [name + _HALF], [name], to=onnx.TensorProto.FLOAT)
        )
