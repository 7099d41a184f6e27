"""Times MaterialX from a node graph to GLSL, which is also what its WGSL generator writes."""

import json
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import MaterialX as mx  # type: ignore[import-not-found]
from graphs import Node
from MaterialX import PyMaterialXGenGlsl, PyMaterialXGenShader

MOST_RUNS = 400
SECONDS = 4
CATEGORIES = {"abs": "absval", "dot": "dotproduct"}
PORTS = {1: ["in"], 2: ["in1", "in2"], 3: ["bg", "fg", "mix"]}


def build(nodes: list[Node], library: Any) -> tuple[Any, Any]:
    """The document, which must be kept, and its output."""
    document = mx.createDocument()
    document.setDataLibrary(library)
    graph = document.addNodeGraph("graph")

    def add(category: str, name: str, kind: str, inputs: Iterable[tuple[str, Any]] = ()) -> Any:
        added = graph.addNode(category, name, kind)
        for port, source in inputs:
            added.addInput(port, source.getType()).setNodeName(source.getName())
        return added

    made: list[Any] = []
    for index, node in enumerate(nodes):
        op, name = node["op"], f"n{index}"
        if "value" in node:
            added = add("constant", name, "vector3")
            added.setInputValue("value", mx.Vector3(*node["value"]))
        elif not node["inputs"]:
            added = add(op, name, "vector3")
            added.setInputValue("space", "world")
        else:
            inputs = zip(PORTS[len(node["inputs"])], (made[read] for read in node["inputs"]))
            added = add(CATEGORIES.get(op, op), name, "float" if op == "dot" else "vector3", inputs)
            if op == "dot":
                added = add("convert", f"splat{index}", "vector3", [("in", added)])
        made.append(added)
    output = graph.addOutput("out", "vector3")
    output.setConnectedNode(made[-1])
    return document, output


def main() -> None:
    nodes = json.loads(Path(sys.argv[1]).read_text())
    library, search_path = mx.createDocument(), mx.getDefaultDataSearchPath()
    mx.loadLibraries(mx.getDefaultDataLibraryFolders(), search_path, library)
    generator = PyMaterialXGenGlsl.GlslShaderGenerator.create()
    # One context, so that the nodes' implementations stay cached.
    context = PyMaterialXGenShader.GenContext(generator)
    context.registerSourceCodeSearchPath(search_path)
    times: list[float] = []
    end = time.perf_counter() + SECONDS
    while len(times) < MOST_RUNS and time.perf_counter() < end:
        _document, output = build(nodes, library)
        start = time.perf_counter()
        shader = generator.generate("bench", output, context)
        text = "".join(map(shader.getSourceCode, [PyMaterialXGenShader.VERTEX_STAGE, PyMaterialXGenShader.PIXEL_STAGE]))
        times.append((time.perf_counter() - start) * 1000)
        # Freeing it is not timed.
        del shader
    Path(sys.argv[2]).write_text(text)
    print(json.dumps({"version": mx.getVersionString(), "times": times}))


if __name__ == "__main__":
    main()
