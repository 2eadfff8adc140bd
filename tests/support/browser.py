# SPDX-License-Identifier: GPL-2.0-only
"""One page in a headless browser, with real mouse and keyboard events.

Chromium is driven over its debugging pipe, and Firefox by WebDriver BiDi. Neither can look up a name.
"""

import base64
import fcntl
import json
import os
import pathlib
import signal
import socket
import subprocess
import tempfile
import time

TIMEOUT = 120
# For each key: its code in Chromium, and its character in WebDriver.
KEYS = {
    "Tab": (9, "\ue004"),
    "Enter": (13, "\ue006"),
    "Escape": (27, "\ue00c"),
    "ArrowLeft": (37, "\ue012"),
    "ArrowUp": (38, "\ue013"),
    "ArrowRight": (39, "\ue014"),
    "ArrowDown": (40, "\ue015"),
}


def wait_for(get, what):
    """Returns the first result of get() that is true."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := get()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return result


class Browser:
    """`errors` collects the page's uncaught exceptions, dialogs and network requests.

    Where a method takes an `element`, that is an expression that gives one.
    """

    def __init__(self):
        self.errors = []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._serial, self._process = 0, None

    def __enter__(self):
        try:
            self._start()
            self.resize(1216, 800)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        if self._process:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._profile.cleanup()

    def _spawn(self, command, **options):
        home = self._profile.name
        self._process = subprocess.Popen(
            command,
            env={"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home},
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **options,
        )

    def _call(self, method, **params):
        self._serial += 1
        self._send({"id": self._serial, "method": method, "params": params})
        while (reply := self._receive()).get("id") != self._serial:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply}")
        return reply["result"]

    def _note_request(self, url):
        if not url.startswith(("data:", "file:", "about:")):
            self.errors.append(url)

    def _middle(self, element):
        box = self.eval(f"({element}).getBoundingClientRect().toJSON()")
        return {"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}

    def wait(self, expression):
        return wait_for(lambda: self.eval(expression), expression)

    def settle(self):
        """Returns when the events of a change of size or of scrolling have been handled."""
        self.eval("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def resize(self, width, height):
        self._resize(width, height)
        self.wait(f"innerWidth === {width} && innerHeight === {height}")
        self.settle()

    def open(self, path, fragment=""):
        """Loads the file anew, even if it is open."""
        self._navigate("about:blank")
        self._navigate(pathlib.Path(path).resolve().as_uri() + fragment)
        self.settle()

    def go(self, steps):
        """Back or forward, to another address of the same document."""
        self.eval(
            f"""new Promise((done) => {{
                addEventListener("popstate", () => setTimeout(done), {{ once: true }});
                history.go({steps});
            }})"""
        )

    def screenshot(self, path):
        pathlib.Path(path).write_bytes(base64.b64decode(self._screenshot()["data"]))


class Chromium(Browser):
    NAME, PROGRAM = "Chromium", os.environ.get("CHROMIUM", "chromium")
    FLAGS = [
        "--headless",
        "--disable-gpu",
        "--enable-unsafe-swiftshader",  # speedscope needs WebGL
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--remote-debugging-pipe",
    ]

    def _start(self):
        self._pending, self._session, self._loaded = b"", {}, False
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(TIMEOUT)

        def pass_pipes():
            spare = fcntl.fcntl(theirs, fcntl.F_DUPFD_CLOEXEC, 5)
            os.dup2(spare, 3)
            os.dup2(spare, 4)

        # As root, Chromium does not start with its sandbox.
        flags = self.FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        self._spawn(
            [self.PROGRAM, *flags, f"--user-data-dir={self._profile.name}", "about:blank"],
            preexec_fn=pass_pipes,
            close_fds=False,
        )
        theirs.close()

        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network":
            self._call(f"{domain}.enable")

    def _send(self, request):
        self._socket.sendall(json.dumps(request | self._session).encode() + b"\0")

    def _receive(self):
        while b"\0" not in self._pending:
            data = self._socket.recv(1 << 20)
            if not data:
                raise EOFError("Chromium has ended")
            self._pending += data
        text, self._pending = self._pending.split(b"\0", 1)
        message = json.loads(text)

        event, details = message.get("method"), message.get("params")
        self._loaded |= event == "Page.loadEventFired"
        if event in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening"):
            self.errors.append(details)
        if event == "Network.requestWillBeSent":
            self._note_request(details["request"]["url"])
        return message

    def _load(self, method, **params):
        self._loaded = False
        self._call(method, **params)
        while not self._loaded:
            self._receive()

    def _navigate(self, url):
        self._load("Page.navigate", url=url)

    def reload(self):
        self._load("Page.reload")

    def _resize(self, width, height):
        size = {"width": width, "height": height}
        self._call("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, mobile=False, **size)

    def _screenshot(self):
        return self._call("Page.captureScreenshot")

    def eval(self, expression):
        reply = self._call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['exceptionDetails']}")
        return reply["result"].get("value")

    def hover(self, element):
        at = self._middle(element)
        self._call("Input.dispatchMouseEvent", type="mouseMoved", **at)
        return at

    def click(self, element):
        at = self.hover(element)
        for event in "mousePressed", "mouseReleased":
            self._call("Input.dispatchMouseEvent", type=event, button="left", clickCount=1, **at)

    def press(self, *keys):
        for key in keys:
            more = {"windowsVirtualKeyCode": KEYS[key][0]} if key in KEYS else {"text": key}
            for event in "keyDown", "keyUp":
                self._call("Input.dispatchKeyEvent", type=event, key=key, **more)


class Firefox(Browser):
    NAME, PROGRAM = "Firefox", os.environ.get("FIREFOX", "firefox-esr")
    PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "fission.autostart": False}

    def _start(self):
        profile = pathlib.Path(self._profile.name)
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in self.PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        self._spawn([self.PROGRAM, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"])

        server = profile / "WebDriverBiDiServer.json"
        wait_for(lambda: server.exists() and "}" in server.read_text(), "Firefox to listen")
        self._connect(json.loads(server.read_text())["ws_port"])
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "browsingContext.userPromptOpened", "network.beforeRequestSent"]
        self._call("session.subscribe", events=events, contexts=[self._context])

    def _connect(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), TIMEOUT)
        self._stream = self._socket.makefile("rb")
        self._socket.sendall(
            f"GET /session HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
        )
        while self._stream.readline().strip():
            pass

    def _send(self, request):
        """As one WebSocket frame of text. Firefox insists on a mask that is not zero."""
        text = json.dumps(request).encode()
        size = bytes([0x80 | len(text)]) if len(text) < 126 else b"\xfe" + len(text).to_bytes(2, "big")
        self._socket.sendall(b"\x81" + size + b"\1" * 4 + bytes(byte ^ 1 for byte in text))

    def _receive(self):
        _, size = self._stream.read(2)
        if size >= 126:
            size = int.from_bytes(self._stream.read(2 if size == 126 else 8), "big")
        message = json.loads(self._stream.read(size))

        if message.get("method") == "network.beforeRequestSent":
            self._note_request(message["params"]["request"]["url"])
        elif message["type"] == "event":
            self.errors.append(message["params"])
        return message

    def _navigate(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", context=self._context, wait="complete")

    def _resize(self, width, height):
        self._call("browsingContext.setViewport", context=self._context, viewport={"width": width, "height": height})

    def _screenshot(self):
        return self._call("browsingContext.captureScreenshot", context=self._context)

    def eval(self, expression):
        reply = self._call(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))",
            target={"context": self._context},
            awaitPromise=True,
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['exceptionDetails']}")
        return json.loads(reply["result"]["value"])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])

    def hover(self, element):
        self._act("pointer", [{"type": "pointerMove", **self._middle(element)}])

    def click(self, element):
        self.hover(element)
        self._act("pointer", [{"type": event, "button": 0} for event in ("pointerDown", "pointerUp")])

    def press(self, *keys):
        values = [KEYS[key][1] if key in KEYS else key for key in keys]
        self._act("key", [{"type": event, "value": value} for value in values for event in ("keyDown", "keyUp")])
