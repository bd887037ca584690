"""In a network namespace of its own, serve a folder for as long as a command runs.

python serving.py FOLDER COMMAND...
"""

import fcntl
import functools
import socket
import struct
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

HOST, PORT = "127.0.0.1", 8000
SET_FLAGS, UP = 0x8914, 1  # SIOCSIFFLAGS and IFF_UP, in Linux

if __name__ == "__main__":
    with socket.socket() as any_socket:  # a new namespace's loopback starts switched off
        fcntl.ioctl(any_socket, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
    handler = functools.partial(SimpleHTTPRequestHandler, directory=sys.argv[1])
    server = ThreadingHTTPServer((HOST, PORT), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[2:]))
