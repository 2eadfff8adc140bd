# SPDX-License-Identifier: GPL-2.0-only
"""Drives headless Chromium over its debugging pipe, with real mouse and keyboard events."""

import base64
import fcntl
import json
import os
import pathlib
import select
import shutil
import signal
import subprocess
import tempfile

TIMEOUT = 120
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]


def find():
    """The browser's path, or None."""
    return shutil.which(os.environ.get("CHROMIUM", "chromium"))


class Browser:
    """One page. `errors` collects its uncaught exceptions, dialogs and network requests."""

    def __init__(self, width=1216, height=800):
        self.errors = []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._serial, self._pending, self._session, self._loaded = 0, b"", None, False
        commands, self._to_browser = os.pipe()
        self._from_browser, replies = os.pipe()

        def pass_pipes():
            spares = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 5) for fd in (commands, replies)]
            os.dup2(spares[0], 3)
            os.dup2(spares[1], 4)

        # As root, Chromium does not start with its sandbox.
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        self._process = subprocess.Popen(
            [find(), *flags, f"--user-data-dir={self._profile.name}", "about:blank"],
            preexec_fn=pass_pipes,
            close_fds=False,
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(commands)
        os.close(replies)

        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)["sessionId"]
        for domain in "Page", "Runtime", "Network":
            self.call(f"{domain}.enable")
        self.resize(width, height)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._profile.cleanup()

    def _receive(self):
        while b"\0" not in self._pending:
            if not select.select([self._from_browser], [], [], TIMEOUT)[0]:
                raise TimeoutError(f"Chromium does not answer; errors so far: {self.errors}")
            data = os.read(self._from_browser, 1 << 20)
            if not data:
                raise EOFError("Chromium has ended")
            self._pending += data
        text, self._pending = self._pending.split(b"\0", 1)
        message = json.loads(text)

        event, details = message.get("method"), message.get("params")
        self._loaded |= event == "Page.loadEventFired"
        if event in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening"):
            self.errors.append(details)
        if event == "Network.requestWillBeSent" and details["type"] != "Document":
            if not details["request"]["url"].startswith("data:"):
                self.errors.append(details["request"]["url"])
        return message

    def call(self, method, **params):
        self._serial += 1
        request = {"id": self._serial, "method": method, "params": params}
        if self._session:
            request["sessionId"] = self._session
        os.write(self._to_browser, json.dumps(request).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._serial:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.call("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, mobile=False, **size)

    def open(self, path, scripts=True):
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self._loaded = False
        self.call("Page.navigate", url=pathlib.Path(path).resolve().as_uri())
        while not self._loaded:
            self._receive()

    def eval(self, expression):
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['exceptionDetails']}")
        return reply["result"].get("value")

    def _mouse(self, element, *events):
        box = self.eval(f"({element}).getBoundingClientRect().toJSON()")
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for event in events:
            button = {} if event == "mouseMoved" else {"button": "left", "clickCount": 1}
            self.call("Input.dispatchMouseEvent", type=event, **at, **button)

    def hover(self, element):
        """`element` is an expression that gives one."""
        self._mouse(element, "mouseMoved")

    def click(self, element):
        self._mouse(element, "mouseMoved", "mousePressed", "mouseReleased")

    def press(self, key):
        for event in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=event, key=key)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def screenshot(self, path):
        pathlib.Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
