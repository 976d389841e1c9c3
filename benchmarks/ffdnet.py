"""leafnet beside FFDNet's architecture (Zhang, Zuo and Zhang, 2018), on the same runtime.

A network's time depends only on its shape, so the peer has random weights.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from benchmarks.timing import ROOT, SIGMA, Row, add_noise, comparison, require, timed
from leafwave import denoise, psnr, read_image
from leafwave.denoisers.sessions import open_session

# By the image's channels: the number of 3x3 convolutions, and their width.
SHAPES = {1: (15, 64), 3: (12, 96)}


def run() -> list[Row]:
    return list(_rows())


def _rows() -> Iterator[Row]:
    for kind, name in (("grey", "camera.png"), ("colour", "astronaut.png")):
        clean = read_image(ROOT / "data/free" / name)
        noisy = add_noise(clean)
        planes = np.moveaxis(np.atleast_3d(noisy), -1, 0)[None].astype(np.float32, order="C") / 255
        level = np.full((1, 1, 256, 256), SIGMA / 255, np.float32)
        with tempfile.TemporaryDirectory() as folder:
            onnx.save(_ffdnet(planes.shape[1]), path := Path(folder, "ffdnet.onnx"))
            peer = open_session(path)
        ffdnet = partial(peer.run, None, {"image": planes, "sigma": level})
        leafnet = partial(denoise, noisy, "leafnet", SIGMA)
        # In turns, since the machine's speed drifts.
        turns = [[timed(call, 3)[0] for call in (ffdnet, leafnet)] for _ in range(7)]
        theirs, ours = np.median(turns, axis=0)
        gain = psnr(clean, leafnet(), 255) - psnr(clean, noisy, 255)
        check = require(gain > 8, f"ours gains {gain:.1f} dB")
        yield comparison(f"`leafnet`, 512x512 {kind}", ours, "FFDNet", theirs, check)


def _ffdnet(channels: int) -> onnx.ModelProto:
    depth, width = SHAPES[channels]
    rng, weights = np.random.default_rng(0), []
    nodes = [
        helper.make_node("SpaceToDepth", ["image"], ["blocks"], blocksize=2),
        helper.make_node("Concat", ["blocks", "sigma"], ["in0"], axis=1),
    ]
    widths = [4 * channels + 1, *[width] * (depth - 1), 4 * channels]
    for layer, (before, after) in enumerate(pairwise(widths)):
        kernel = rng.normal(0, (2 / 9 / before) ** 0.5, (after, before, 3, 3))
        for name, values in ((f"w{layer}", kernel), (f"b{layer}", np.zeros(after))):
            weights.append(numpy_helper.from_array(values.astype(np.float32), name))
        inputs = [f"in{layer}", f"w{layer}", f"b{layer}"]
        nodes.append(helper.make_node("Conv", inputs, [f"out{layer}"], pads=[1] * 4))
        if layer < depth - 1:
            nodes.append(helper.make_node("Relu", [f"out{layer}"], [f"in{layer + 1}"]))
    nodes.append(helper.make_node("DepthToSpace", [f"out{depth - 1}"], ["clean"], blocksize=2))
    image, sigma, clean = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, count, None, None])
        for name, count in (("image", channels), ("sigma", 1), ("clean", channels))
    )
    graph = helper.make_graph(nodes, "ffdnet", [image, sigma], [clean], weights)
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
