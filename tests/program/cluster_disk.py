"""Preloads shims/cluster_disk.c, which makes a local disk behave like a cluster's."""

import os
import subprocess
from pathlib import Path


def preload_disk(folder, monkeypatch, **settings):
    """Applies the shim's settings, such as `full_rank=1`, to the programs that the test starts from
    now on. Returns the path of the shim's log."""
    library, source = folder / "cluster_disk.so", Path(__file__).parent / "shims/cluster_disk.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    log, sanitizer = folder / "disk.log", os.environ.get("ASAN_OPTIONS", "")
    monkeypatch.setenv("LD_PRELOAD", str(library))
    monkeypatch.setenv("ASAN_OPTIONS", f"{sanitizer}:verify_asan_link_order=0")
    for name, value in (settings | {"log": log}).items():
        monkeypatch.setenv(f"DISK_{name.upper()}", str(value))
    return log
