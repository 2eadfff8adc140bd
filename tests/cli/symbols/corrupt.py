#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Damages a file in seeded ways, and checks that ask.c always answers or refuses with a message.

usage: corrupt.py ROUNDS FILE QUESTIONS COMMAND...     COMMAND reads the file "damaged"
"""

import random
import re
import subprocess
import sys


def regions(path: str, size: int) -> list[tuple[int, int]]:
    """Each section is hit as often as another, so that small ones and the headers are too."""
    listing = subprocess.run(["readelf", "-SW", path], capture_output=True, text=True).stdout
    rows = re.findall(r"(?:PROGBITS|SYMTAB|STRTAB|RELA|NOTE) +\w+ (\w+) (\w+)", listing)
    sections = [(int(start, 16), int(length, 16)) for start, length in rows if int(length, 16)]
    headers = re.search(r"starting at offset (\w+)", listing)
    if not headers:
        return [(0, size)]
    start = int(headers[1], 16)
    return sections + [(0, 64)] + [(start, size - start)] * 4


def damage(data: bytes, places: list[tuple[int, int]], seed: int) -> bytes:
    chance = random.Random(seed)
    start, length = chance.choice(places)
    if seed % 10 == 0:
        return data[: start + chance.randrange(length)]
    damaged = bytearray(data)
    for _ in range(chance.choice([1, 2, 8, 32])):
        damaged[start + chance.randrange(length)] = chance.choice([0, 1, 0x80, 0xFF, chance.randrange(256)])
    return damaged


def main() -> int:
    rounds, path, questions, *command = sys.argv[1:]
    with open(path, "rb") as file, open(questions, "rb") as text:
        data, asked = file.read(), text.read()
    places, nr_noticed = regions(path, len(data)), 0
    for seed in range(int(rounds)):
        with open("damaged", "wb") as file:
            file.write(damage(data, places, seed))
        result = subprocess.run(command, input=asked, capture_output=True, timeout=60)
        if result.returncode not in (0, 2) or (result.returncode and not result.stderr):
            print(f"seed {seed}: status {result.returncode}", result.stdout[-80:], result.stderr.decode(errors="replace"))
            return 1
        nr_noticed += b"corrupt" in result.stderr
    return nr_noticed == 0


sys.exit(main())
