#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Usage: time-browse.py open|keys COMMAND...

Runs COMMAND, which is an inlay browse, in a terminal of 160x50. Prints the seconds until its first
screen, its peak memory in MB, and the slowest of many keys: its seconds and its name. With "open",
no key but q is pressed. The last line of the first screen goes to standard error.
"""

import fcntl
import os
import pty
import re
import select
import struct
import sys
import termios
import time

# Each view is searched, unfolded, regrouped and left. What is typed before an Enter is not timed.
IN_EACH_VIEW = [*"jG g", "/lock\r", *"nnNi", "/no such name\r", *"iHxXzZmmooEGbiiAa", "a", *"Cgs"]
KEYS = [key for view in "1231" for key in [view, *IN_EACH_VIEW]]


def read(terminal, seconds):
    return os.read(terminal, 1 << 16) if select.select([terminal], [], [], seconds)[0] else b""


def read_rest(terminal):
    return b"".join(iter(lambda: read(terminal, 0.03), b""))


def is_busy(pid):
    with open(f"/proc/{pid}/stat") as stat:
        return stat.read().rpartition(")")[2].split()[0] in "RD"


def time_key(pid, terminal, keys):
    """Until the screen changes or, if the key changes nothing, the browser waits again."""
    os.write(terminal, keys[:-1].encode())
    read_rest(terminal)
    start = time.monotonic()
    os.write(terminal, keys[-1].encode())
    while not read(terminal, 0.002) and is_busy(pid):
        pass
    seconds = time.monotonic() - start
    read_rest(terminal)
    return seconds


def main():
    start = time.monotonic()
    pid, terminal = pty.fork()
    if not pid:
        fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
        os.execvpe(sys.argv[2], sys.argv[2:], {**os.environ, "TERM": "xterm"})

    shown = b""
    while b"1 Tree" not in shown:
        shown += read(terminal, None)
    opening = time.monotonic() - start
    pieces = re.split(rb"\x1b(?:\[[0-9;?]*[a-zA-Z]|\(B)|[\r\n]", shown + read_rest(terminal))
    print([piece for piece in pieces if piece.strip()][-1].decode().strip(), file=sys.stderr)

    times = [(time_key(pid, terminal, keys), keys) for keys in KEYS if sys.argv[1] == "keys"]
    os.write(terminal, b"q")
    _, status, usage = os.wait4(pid, 0)
    seconds, keys = max(times, default=(0, "q"))
    print(f"{opening:.3f} {usage.ru_maxrss / 1024:.1f} {seconds:.4f} {keys.strip()!r}")
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main())
