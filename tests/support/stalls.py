#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Usage: stalls.py first|any CAUSE JSON STALL

Judges what inlay catch says of the stall that stall-workload has planted. The file STALL has
what the workload printed. The first part, or any, must name the cause and the culprit.
Prints the conclusion, and fails with the reason.
"""
import json
import re
import sys


def has_frame(owner, pattern):
    return any(re.search(pattern, frame) for frame in owner["stack"])


def by_task(part, comm, role):
    agent = part.get("by", {})
    return agent if agent.get("comm") == comm and agent["role"] == role else None


def runs(agent, pattern):
    return any(p["state"] == "running" and has_frame(p, pattern) for p in chosen(agent["parts"]))


def lock(part):
    holder = by_task(part, "backup", "held")
    return (part["state"] == "blocked" and has_frame(part, r"^inode_lock_\[i\]$") and holder
            and runs(holder, "^generic_perform_write$"))


def realtime(part):
    hog = by_task(part, "hog", "ran")
    return part["state"] == "preempted" and hog and runs(hog, ".")


def chain(part):
    relay = by_task(part, "relay", "woke")
    if part["state"] != "blocked" or not has_frame(part, "pipe_write$") or not relay:
        return False
    return any(p["state"] == "blocked" and has_frame(p, "pipe_read$") and by_task(p, "source", "woke")
               and runs(p["by"], ".") for p in chosen(relay["parts"]))


def disk(part):
    interrupt = part.get("by", {}).get("interrupt") or ""
    return (part["state"] == "blocked" and has_frame(part, "^(blkdev_write_iter|p9_client_write)$")
            and re.match(r"nvme\d+q\d+$|virtio\d+-requests$|BLOCK$|call_function_single$", interrupt)
            and has_frame(part["by"], "^(nvme_irq|nvme_pci_complete_rq|req_done)$"))


def timer(part):
    return (part["state"] == "blocked" and has_frame(part, "^schedule_timeout$")
            and part.get("by", {}).get("handler") == "process_timeout")


def softirq(part):
    return part["state"] == "irq" and part["interrupt"] == "NET_RX" and has_frame(part, "get_nlattr")


def loop(part):
    return part["state"] == "running" and has_frame(part, "^write_pool_user")


def check_sums(parts, total):
    times = [part["ns"] for part in parts]
    if sum(times) != total or times != sorted(times, reverse=True):
        sys.exit(f"parts of {times} do not make up {total} in order")
    for part in parts:
        if part.get("by", {}).get("parts"):
            check_sums(part["by"]["parts"], part["ns"])


def chosen(parts):
    return parts[:1] if mode == "first" else parts


mode, cause, json_file, stall_file = sys.argv[1:]
judge = {"lock": lock, "spin": lock, "realtime": realtime, "chain": chain, "disk": disk,
         "timer": timer, "softirq": softirq, "loop": loop}[cause]
with open(json_file) as out, open(stall_file) as stall:
    document = json.load(out)
    start, duration = map(int, stall.read().split())
if document["calls"] < 3001:
    sys.exit(f"only {document['calls']} calls were seen")
for spike in document["spikes"]:
    check_sums(spike["parts"], spike["duration_ns"])
planted = [s for s in document["spikes"] if s["comm"] == "db" and start <= s["start_ns"]
           and s["start_ns"] + s["duration_ns"] <= start + duration]
if len(planted) != 1:
    sys.exit(f"{len(planted)} spikes lie within the planted call of {duration} ns")
print(planted[0]["conclusion"])
if not any(judge(part) for part in chosen(planted[0]["parts"])):
    sys.exit(f"that is not the cause {cause}")
