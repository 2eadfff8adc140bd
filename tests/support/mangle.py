#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Writes a trace again in each way that people, mail and logs change one and lose nothing.

usage: mangle.py TRACE DIRECTORY
"""
import gzip
import lzma
import pathlib
import re
import sys


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def prefixed(prefix):
    return each_line(lambda line: prefix + line)


def stamped(pattern):
    return lambda text: "".join(
        pattern % (5 + number / 1000) + line + "\n" for number, line in enumerate(text.splitlines())
    )


def numbered(pattern):
    return lambda text: "".join(
        pattern % number + line + "\n" for number, line in enumerate(text.splitlines(), 1)
    )


def unexpanded(width):
    def change(line):
        cells = [line[at : at + width] for at in range(0, len(line), width)]
        return "".join(re.sub(" {2,}$", "\t", c) if len(c) == width else c for c in cells)

    return each_line(change)


def coloured(line):
    line = re.sub(r"(\w+)\(", "\033[1;32m\\1\033[0m(", line)
    line = re.sub(r"(\w+-\d+)", "\033[01;31m\033[K\\1\033[m\033[K", line)
    return re.sub(r"([\d.]+ us)", "\033[33m\\1\033(B\033[m", line)


def crlf(text):
    return text.replace("\n", "\r\n")


def halves(compress):
    return lambda text: b"".join(compress(p.encode()) for p in (text[:1000], text[1000:]))


WAYS = {
    "crlf": crlf,
    "crlf-twice": lambda text: text.replace("\n", "\r\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order-mark": lambda text: "\ufeff" + text,
    "utf-16le": lambda text: ("\ufeff" + crlf(text)).encode("utf-16-le"),
    "utf-16be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "tab-stops-8": unexpanded(8),
    "tab-stops-4": unexpanded(4),
    "tab-for-8-spaces": lambda text: text.replace(" " * 8, "\t"),
    "tab-for-4-spaces": lambda text: text.replace(" " * 4, "\t"),
    "tab-for-2-spaces": lambda text: text.replace(" " * 2, "\t"),
    "no-break-spaces": lambda text: text.replace(" ", "\xa0"),
    "no-break-spaces-alternating": lambda text: text.replace("  ", "\xa0 "),
    "no-break-spaces-latin-1": lambda text: text.replace("  ", "\xa0 ").encode("latin-1"),
    "colours": each_line(coloured),
    "colour-a-line": each_line(lambda line: f"\033[32m{line}\033[0m"),
    "prompt": lambda text: "root@box:~# cat trace\n" + text + "root@box:~# ",
    "prose": lambda text: "Hi,\n\n1) look at this:\nf();\n\n```\n" + text + "```\n}\n-- \nBye\n",
    "quoted": prefixed("> "),
    "quoted-twice": prefixed(">> "),
    "quoted-and-indented": prefixed("  > > "),
    "indented": prefixed("    "),
    "in-a-patch": prefixed("+"),
    "in-a-comment": prefixed(" * "),
    "cat-n": numbered("%6d\t"),
    "grep-n": numbered("%d:"),
    "indented-by-a-tab": prefixed("\t"),
    "margin-lost": each_line(str.lstrip),
    "trailing-spaces": each_line(lambda line: line + "  "),
    "double-spaced": each_line(lambda line: line + "\n"),
    "no-last-newline": lambda text: text.rstrip("\n"),
    "dmesg": stamped("[%12.6f] "),
    "dmesg-raw-with-caller": stamped("<0>[%12.6f][  T123] "),
    "dmesg-dates": prefixed("[Fri Dec 25 09:14:52 2026] "),
    "kmsg": prefixed("0,512,5000123,-;"),
    "syslog": stamped("Dec  5 09:14:52 box kernel: [%12.6f] "),
    "journal": prefixed("2026-12-25T09:14:52+0000 box kernel: "),
    "ci-log": prefixed("2026-12-25T09:14:52.1234567Z "),
    "terminal-log": prefixed("09:14:52.123 "),
    "grep-H": prefixed("notes/run1.txt:"),
    "grep-Hn": numbered("../my traces/run-2.txt:%d:"),
    "compose": prefixed("tracer-1  | "),
    "kubectl": prefixed("[pod/tracer-7d9f/main] "),
    "container-runtime": stamped("2026-12-25T09:14:%09.6fZ stdout F "),
    "logcat": prefixed("12-25 09:14:52.123   412   412 I ftrace  : "),
    "serial-console": stamped("[%.6f 0.000120] "),
    "service-log": prefixed("Dec 25 09:14:52 box trace.sh[812]: "),
    "parallel-ssh": prefixed("10.0.0.12: "),
    "mailed-log": lambda text: crlf(prefixed("> ")(stamped("[%12.6f] ")(text))),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip-members": halves(gzip.compress),
    "gzip-utf-16": lambda text: gzip.compress(text.encode("utf-16")),
    "xz": lambda text: lzma.compress(text.encode()),
    "xz-members": halves(lzma.compress),
    "spaces-collapsed": lambda text: re.sub(" +", " ", text),
    "spaces-to-one-tab": lambda text: re.sub(" {2,}", "\t", text),
    "indentation-lost": lambda text: re.sub(r"\| +(?=[\w}])(?![^\n]*\|)", "|  ", text),
}


def main():
    text = pathlib.Path(sys.argv[1]).read_text()
    directory = pathlib.Path(sys.argv[2])
    directory.mkdir()
    for name, change in WAYS.items():
        result = change(text)
        (directory / name).write_bytes(result if isinstance(result, bytes) else result.encode())


main()
