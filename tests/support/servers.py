"""Real servers on loopback: in a thread, or as a `scorer serve` process."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

from scorer.hosts.server import OwnCertificate, Server
from scorer.web import build_app
from tests.support.services import services_in

SCORER = (sys.executable, "-m", "scorer")
START_SECONDS = 120


class LiveServer:
    def __init__(self, data_dir, certificate=OwnCertificate, reader=None, **options):
        self.data_dir = data_dir
        self.services = services_in(data_dir, reader)
        self.app = build_app(self.services, **options)
        self.server = Server(self.app, "127.0.0.1", 0, certificate and certificate(data_dir))

    def __enter__(self):
        self.server.prepare()
        self.port = self.server.port
        self.url, self.secure_url = f"http://127.0.0.1:{self.port}", f"https://127.0.0.1:{self.port}"
        self._thread = threading.Thread(target=self.server.serve, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self.server.stop()
        self._thread.join()


class ServerProcess:
    def __init__(self, data_dir, *flags, port=0, command=SCORER, cwd=None):
        self._command = [
            *command,
            "serve",
            "--host",
            "127.0.0.1",
            "--port",
            str(port),
            "--data",
            data_dir,
            *flags,
        ]
        self._cwd = cwd

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "server.log")
        with self._log.open("wb") as log:
            environment = {**os.environ, "LANGUAGE": "en"}
            self.process = subprocess.Popen(
                self._command, stdout=log, stderr=log, cwd=self._cwd, env=environment
            )
        deadline = time.monotonic() + START_SECONDS
        while "Ctrl-C" not in self.output:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"The server did not start:\n{self.output}")
            time.sleep(0.05)
        self.port = int(re.search(r"http://127\.0\.0\.1:(\d+)", self.output)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def peak_megabytes(self):
        """The most memory that the server has held so far. On a Mac, only what it holds now."""
        status = Path(f"/proc/{self.process.pid}/status")
        if status.exists():
            return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6
        memory = psutil.Process(self.process.pid).memory_info()
        return getattr(memory, "peak_wset", memory.rss) / 1e6

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self._folder.cleanup()
