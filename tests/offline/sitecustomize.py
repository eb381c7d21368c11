"""On PYTHONPATH, this stops a process from reaching beyond this machine, and notes each attempt in $CONTACTS."""

import os
import sys
from pathlib import Path

_OWN = (None, "localhost", "127.0.0.1", "::1", "0.0.0.0")
os.environ["no_proxy"] = "*"


def _watch(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in _OWN:
        with Path(os.environ["CONTACTS"]).open("a") as noted:
            print(host, file=noted)
        raise OSError(f"{host} is not this machine")


sys.addaudithook(_watch)
