"""launch.py ADDRESS SCRIPT ARGS: have the launcher run a script, and end as that does.

Every job starts with this file, so it imports as little as it can.
"""

import marshal
import os
import signal
import socket
import sys

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is no fault to log.
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(sys.argv[1])
        socket.send_fds(connection, [b"."], [0, 1, 2])
        connection.sendall(marshal.dumps((sys.argv[2:], os.getcwd(), dict(os.environ))))  # noqa: PTH109
        status = connection.recv(1)
    sys.exit(
        status[0] if status else "error: a job was killed, perhaps for lack of memory; try fewer --cores"
    )
