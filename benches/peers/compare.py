"""Times Fogwire and other tools on the same graphs, and prints a JSON line for each result.

Each peer is a program that takes a graph's JSON and a file to write its shader to. It prints its version and the
milliseconds of each run, as a JSON line. docs/performance.md says what each one's time includes.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import graphs

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
MATERIALX = "MaterialX==1.39.5"
PEERS = ["fogwire", "godot4", "godot3", "three", "babylon", "materialx"]
FOGWIRE_RUNS = 41
MOST_SECONDS = 60


def output_of(command: list[str | Path]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=ROOT).stdout


def godot4(work: Path, script: str, renderer: str = "gl_compatibility") -> list[str | Path]:
    # Godot writes into a project's folder.
    project = shutil.copytree(HERE / "godot4", work / "godot4", dirs_exist_ok=True)
    output_of([ROOT / "scripts/godot", "--version"])
    options = ["--audio-driver", "Dummy", "--rendering-method", renderer, "--path", str(project)]
    return ["xvfb-run", "-a", *limited(ROOT / "scripts/godot"), *options, "-s", script, "--"]


def limited(program: str | Path) -> list[str]:
    return ["timeout", str(MOST_SECONDS), str(program)]


def command_of(peer: str, work: Path) -> list[str | Path]:
    """Installs the peer into the user's cache, if it is not there."""
    match peer:
        case "godot4":
            return godot4(work, "generate.gd")
        case "godot3":
            project = shutil.copytree(HERE / "godot3", work / "godot3", dirs_exist_ok=True)
            options = ["--audio-driver", "Dummy", "--path", str(project), "-s", "generate.gd"]
            return ["xvfb-run", "-a", *limited("godot3-runner"), *options]
        case "materialx":
            tools = CACHE / f"fogwire-{MATERIALX}"
            if not (tools / "ready").exists():
                output_of([sys.executable, "-m", "venv", tools])
                output_of([tools / "bin/pip", "install", "--quiet", "--disable-pip-version-check", MATERIALX])
                (tools / "ready").touch()
            return [*limited(tools / "bin/python"), HERE / "material_x.py"]
    # Node looks for packages above the script.
    folder = Path(output_of([ROOT / "scripts/npm-tools", "peers"]).strip()).parent
    for script in HERE.glob("*.mjs"):
        shutil.copy(script, folder)
    return [*limited("node"), folder / f"{peer}.mjs"]


def run_peer(command: list[str | Path]) -> dict[str, Any]:
    ran = subprocess.run(command, capture_output=True, text=True)
    for line in ran.stdout.splitlines():
        if line.startswith("{"):
            return dict(json.loads(line))
    errors = [line.strip() for line in ran.stderr.splitlines() if re.match(r"\s*\S*(Error|ERROR)|timeout:", line)]
    late = [f"over {MOST_SECONDS} s"] if ran.returncode == 124 else []
    return {"error": (late + errors + [f"exit status {ran.returncode}"])[0][:160]}


def run_fogwire(fogwire: Path, graph: Path, shader: Path) -> dict[str, Any]:
    """Each run is a new process, where the peers have warmed up."""
    times = []
    for _ in range(FOGWIRE_RUNS):
        ran = subprocess.run([fogwire, "export", graph, "--stats"], capture_output=True, text=True, check=True)
        times.append(json.loads(ran.stderr.splitlines()[-1])["generate_ms"])
    shader.write_text(ran.stdout)
    return {"version": output_of([fogwire, "--version"]).split()[-1], "times": times}


def summary(result: dict[str, Any]) -> dict[str, Any]:
    """The first half of the runs is for warming up."""
    times = result.pop("times", None)
    return result | {"ms": round(statistics.median(times[len(times) // 2 :]), 3)} if times else result


def missing_calls(nodes: list[graphs.Node], shader: str) -> str | None:
    for op in ("sin", "fract", "mix"):
        wanted = sum(node["op"] == op for node in nodes)
        if (found := len(re.findall(rf"\b(?:mx_)?{op}\(", shader))) < wanted:
            return f"the shader has {found} calls of {op}, for {wanted} nodes"
    return None


def write_graph(work: Path, nodes: list[graphs.Node]) -> Path:
    (work / "graph.ron").write_text(graphs.as_ron(nodes))
    (work / "graph.json").write_text(json.dumps(nodes))
    return work / "graph.json"


def compare_generate(arguments: argparse.Namespace, work: Path) -> None:
    fogwire = Path(os.environ.get("FOGWIRE", ROOT / "target/release/fogwire")).resolve()
    if "fogwire" in arguments.peers and "FOGWIRE" not in os.environ:
        output_of(["cargo", "build", "--release"])
    for count in arguments.nodes:
        for shape in arguments.shapes:
            nodes = graphs.generate(count, arguments.seed, shape)
            graph, shader = write_graph(work, nodes), work / "shader.txt"
            for peer in arguments.peers:
                if peer == "fogwire":
                    result = run_fogwire(fogwire, graph.with_suffix(".ron"), shader)
                else:
                    result = run_peer([*command_of(peer, work), graph, shader])
                if "times" in result and (missing := missing_calls(nodes, shader.read_text())):
                    result = {"error": missing}
                print(json.dumps({"peer": peer, "shape": shape, "nodes": count} | summary(result)), flush=True)


def compare_rewire(arguments: argparse.Namespace, work: Path) -> None:
    graph = write_graph(work, graphs.generate(100, arguments.seed, "deep"))
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    for renderer in ("gl_compatibility", "forward_plus") if "godot4" in arguments.peers else ():
        result = run_peer([*godot4(work, "rewire.gd", renderer), graph])
        print(json.dumps({"peer": "godot4", "renderer": renderer, "nodes": 100} | summary(result)), flush=True)
    if "fogwire" in arguments.peers:
        runner = f"target.'cfg(unix)'.runner = ['{ROOT}/scripts/godot', '--with-its-driver']"
        print(output_of(["cargo", "bench", "--config", runner, "--", "rewire_sphere_100", "rewire_final_100"]), end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["generate", "rewire"], help="from a graph to text, or an edit to its picture")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS, help="godot3 needs Debian's godot3-runner")
    parser.add_argument("--nodes", nargs="+", type=int, default=[1000, 10000], help="for generate")
    parser.add_argument("--shapes", nargs="+", choices=["deep", "wide"], default=["deep", "wide"], help="for generate")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        (compare_generate if arguments.what == "generate" else compare_rewire)(arguments, Path(work))


if __name__ == "__main__":
    main()
