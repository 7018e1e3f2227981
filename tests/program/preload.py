"""Preloads the libraries of shims/ into the programs that a test starts from now on."""

import os
import subprocess
from pathlib import Path


def preload(name, folder, monkeypatch):
    library, source = folder / f"{name}.so", Path(__file__).parent / f"shims/{name}.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    sanitizer = os.environ.get("ASAN_OPTIONS", "")
    monkeypatch.setenv("LD_PRELOAD", str(library))
    monkeypatch.setenv("ASAN_OPTIONS", f"{sanitizer}:verify_asan_link_order=0")


def preload_disk(folder, monkeypatch, **settings):
    """Makes a local disk behave like a cluster's, with the shim's settings, such as `full_rank=1`.
    Returns the path of the shim's log."""
    preload("cluster_disk", folder, monkeypatch)
    log = folder / "disk.log"
    for name, value in (settings | {"log": log}).items():
        monkeypatch.setenv(f"DISK_{name.upper()}", str(value))
    return log
