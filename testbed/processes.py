"""deskhand's own processes, started as an operator would."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil

from testbed.servers import until

API_KEY = "testbed-api-key"
ROOT = Path(__file__).parent.parent


class Deployment:
    """Processes that share a folder with an agents_config/ in it. Their logs go there too."""

    def __init__(self, folder: Path, database_url: str, broker_url: str = "") -> None:
        self.folder = folder
        self.processes: list[subprocess.Popen[bytes]] = []
        self.environment = os.environ | {
            "DESKHAND_DATABASE_URL": database_url,
            "DESKHAND_BROKER_URL": broker_url,
            "DESKHAND_API_KEY": API_KEY,
            "PYTHONPATH": str(ROOT),
            "PYTHONFAULTHANDLER": "1",
        }
        self.api = httpx2.Client(
            headers={"Authorization": f"Bearer {API_KEY}"},
            timeout=60,
        )

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Run Python with these arguments."""
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, *arguments],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def serve(self) -> subprocess.Popen[bytes]:
        """On a port that it picks itself, so that nothing can take the port while it starts."""
        process = self.start("-m", "tickets", "serve", "--port", "0")

        def ready() -> bool:
            if process.poll() is not None:
                raise ChildProcessError(f"serve exited with {process.returncode}")
            if found := re.search(r"Serving on (\S+)", self.log(process)):
                self.api.base_url = found[1]
            return bool(found and self.api.get("/readyz").is_success)

        try:
            until(ready, httpx2.TransportError)
        except (TimeoutError, ChildProcessError) as error:
            process.send_signal(signal.SIGABRT)  # Python then prints every thread's stack.
            process.wait()
            error.add_note(f"The server's log:\n{self.log(process)}")
            raise
        return process

    def worker(self) -> subprocess.Popen[bytes]:
        return self.start("-m", "tickets", "worker")

    def log(self, process: subprocess.Popen[bytes]) -> str:
        return (self.folder / f"{self.processes.index(process)}.log").read_text()

    def close(self) -> None:
        self.api.close()
        for process in self.processes:
            with suppress(psutil.NoSuchProcess):
                children = (
                    [] if process.poll() is not None else psutil.Process(process.pid).children()
                )
                process.kill()
                for child in children:
                    child.kill()
            process.wait()
