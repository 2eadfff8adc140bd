# SPDX-License-Identifier: GPL-2.0-only
"""Usage: compare_stacks.py TRACE GOT WANT

Compares `inlay fold --weight=calls --root=none` with stacks that llvm-symbolizer gave. Each call
must be paired with one on the other side whose stack is equal, or differs only like this:

- inlay adds frames above a tail call, between a traced parent and an untraced caller, or for an
  untraced function that jumped to the callee;
- inlay merges f inlined into f;
- an interrupt or a preemption hangs under a neighbouring call.

Prints the stacks that are left over, and fails if there are any.
"""

import collections
import functools
import re
import sys

CALL = re.compile(r"^(?P<columns>.*\|)(?P<indent> +)(?P<name>[\w.]+)(?: \[\w+\])?\(.*/\*.*<-(?P<site>\S+)")
TASK = re.compile(r"(\d+)\) .*?-(\d+) +\|")
INTERRUPT = re.compile(r"(asm_)?(sysvec_\w+|common_interrupt)|irqentry_exit\w*|\w*preempt_schedule\w*")


def find_tail_calls(path):
    """The (parent, callee) pairs in which the callee inherited its return address."""
    pairs, stacks = set(), collections.defaultdict(dict)
    for line in open(path, errors="replace"):
        if call := CALL.match(line):
            cpu, pid = TASK.search(call["columns"]).groups()
            stack, indent = stacks[pid if pid != "0" else f"idle {cpu}"], len(call["indent"])
            parent, site = stack.get(indent - 2, (None, None))
            if call["site"] == site and not site.startswith(call["name"] + "+"):
                pairs.add((parent, call["name"]))
            stack[indent] = call["name"], call["site"]
    return pairs


def read_stacks(path):
    """A stack is a tuple of steps: (the added frames above a traced function, that function)."""
    stacks = collections.Counter()
    for line in open(path):
        text, count = line.rsplit(" ", 1)
        steps, added = [], []
        for frame in text.split(";"):
            if frame.endswith(("_[i]", "_[u]")):
                added.append(frame)
            else:
                steps.append((tuple(added), frame))
                added = []
        stacks[tuple(steps)] += int(count)
    return stacks


@functools.cache
def source_name(frame):
    return re.sub(r"_\[[iu]\]$|\..*", "", frame)


def merged(parent, added):
    """Without the frames of a function inlined into itself."""
    pairs = zip((parent or "", *added), added)
    return tuple(
        frame for above, frame in pairs if frame != source_name(above) + "_[i]"
    )


@functools.cache
def added_frames_agree(parent, callee, got, want):
    if got == want or (not want and (parent, callee) in tail_calls):
        return True
    for known in want, merged(parent, want):
        may_precede = parent and known and known[0].endswith("_[u]")
        for start in range(len(got) + 1 if may_precede else 1):
            rest = got[start + len(known) :]
            if got[start : start + len(known)] == known and (not rest or rest[0].endswith("_[u]")):
                return True
    return False


def steps_agree(got, want):
    parents = [None] + [name for _, name in want]
    return len(got) == len(want) and all(
        name == wanted and added_frames_agree(parent, name, added, wanted_added)
        for parent, (added, name), (wanted_added, wanted) in zip(parents, got, want)
    )


@functools.cache
def split_at_interrupts(stack):
    parts = [[]]
    for added, name in stack:
        if any(INTERRUPT.fullmatch(source_name(frame)) for frame in added if frame.endswith("_[u]")):
            parts.append([])
        parts[-1].append((added, name))
    return parts


def stacks_agree(got, want):
    if steps_agree(got, want):
        return True
    got, want = split_at_interrupts(got), split_at_interrupts(want)
    if len(got) != len(want) or not steps_agree(got[-1], want[-1]):
        return False
    # A neighbour is the call's parent, child or sibling.
    return all(
        any(steps_agree(a, b) for a in (mine, mine[:-1]) for b in (theirs, theirs[:-1]))
        for mine, theirs in zip(got[:-1], want[:-1])
    )


def keys_of(stack):
    """Stacks that agree share one of these."""
    return {tuple(name for _, name in steps) for steps in (stack, split_at_interrupts(stack)[-1])}


def pair_up(got, want):
    """Takes from both counters the largest possible number of calls that agree."""
    index = collections.defaultdict(list)
    for stack in want:
        for key in keys_of(stack):
            index[key].append(stack)
    paired = collections.defaultdict(collections.Counter)
    for stack, count in (got & want).items():
        paired[stack][stack] = count
        got[stack] -= count
        want[stack] -= count
    partners = {}

    def place(stack, seen):
        if stack not in partners:
            candidates = [other for key in keys_of(stack) for other in index[key]]
            partners[stack] = [other for other in candidates if stacks_agree(stack, other)]
        for partner in sorted(partners[stack], key=lambda other: not want[other]):
            if partner in seen:
                continue
            seen.add(partner)
            if want[partner]:
                want[partner] -= 1
            elif moved := next((s for s in +paired[partner] if place(s, seen)), None):
                paired[partner][moved] -= 1
            else:
                continue
            paired[partner][stack] += 1
            return True
        return False

    for stack in list(+got):
        while got[stack] and place(stack, set()):
            got[stack] -= 1


tail_calls = find_tail_calls(sys.argv[1])
got, want = read_stacks(sys.argv[2]), read_stacks(sys.argv[3])
print(f"{(got & want).total()} of {want.total()} calls have equal stacks")
pair_up(got, want)
for side, stacks in ("only inlay:", +got), ("only expected:", +want):
    for stack, count in stacks.items():
        print(side, ";".join(frame for added, name in stack for frame in (*added, name)), count)
sys.exit(bool(+got or +want))
