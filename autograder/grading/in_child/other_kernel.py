"""The child's side of an ordinary assignment whose kernel is not the kit's Python, such as R's.

The kernel runs as a process of its own inside the sandbox, which must give it sockets.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NoReturn

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from autograder.grading.in_child.outputs import Outputs
from pegboard.running.runner import Runner

STARTUP_SECONDS = 60


def run(host: Runner, spec: str) -> NoReturn:
    """Reply with each cell's outputs. The parent's limits end a cell that hangs."""
    os.environ.update(NBGRADER_EXECUTION="autograde", LANG="C.UTF-8", JUPYTER_RUNTIME_DIR=tempfile.mkdtemp())
    os.remove(host.file)
    folder = Path(tempfile.mkdtemp(), "lesson")
    folder.mkdir()
    (folder / "kernel.json").write_text(spec, encoding="utf-8")
    specs = KernelSpecManager(kernel_dirs=[str(folder.parent)])
    manager = KernelManager(kernel_name=folder.name, kernel_spec_manager=specs)
    manager.start_kernel(stderr=subprocess.DEVNULL)
    client, outputs = manager.client(), Outputs()
    client.start_channels()
    client.wait_for_ready(STARTUP_SECONDS)

    def collect(message: dict[str, Any]) -> None:
        outputs.add(message["msg_type"], message["content"])

    host.send("done")
    while True:
        source = host.receive()["source"]
        outputs.clear()
        reply = client.execute_interactive(
            source, allow_stdin=False, stop_on_error=False, output_hook=collect
        )
        if reply["content"]["status"] != "ok" and all("ename" not in each for each in outputs.found):
            outputs.add("error", {"ename": "Error", "evalue": "", "traceback": []})
        host.send("done", [outputs.found, False])
