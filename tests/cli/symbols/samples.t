#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Real kernels: chains as llvm-symbolizer has them, and two builds told apart.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

need_samples
A=$SAMPLES/kernels/A B=$SAMPLES/kernels/B
compare=("$ROOT/tests/cli/symbols/compare.py" "$ASK" "$A/vmlinux")

if have llvm-symbolizer llvm-objdump llvm-nm; then
	"${compare[@]}" "$SAMPLES"/traces/*.txt >out
	has "every site in the traces" out "^[0-9]{4} sites.* 0 differ"
	"${compare[@]}" --module "$A/ext2.ko" >out
	has "every call in a module" out "^[0-9]{3,} sites.* 0 differ"
else
	skip "chains" "llvm is not installed"
fi

python3 - "$SAMPLES/traces/kallsyms" >questions <<'EOF'
import sys

symbols = {}
for line in open(sys.argv[1]):
    address, kind, name, *module = line.split()
    symbols.setdefault(int(address, 16), (kind, name, "".join(f":{m[1:-1]}" for m in module)))
addresses = sorted(symbols)
for address, end in zip(addresses, addresses[1:]):
    kind, name, module = symbols[address]
    if kind in "tTW":
        print(f"site {name}+0x1/{end - address:#x}{module}")
EOF
"$ASK" -k "$A/vmlinux" <questions >out 2>err
is "every size in kallsyms fits" "$? $(cat err)" "0 "

grep -oE '<-[^ ]+/0x[0-9a-f]+' "$SAMPLES/traces/mix.txt" | sed 's/<-/site /' | awk '!seen[$0]++' >questions
"$ASK" -k "$B/vmlinux" <questions >out 2>err
has "the other kernel is refused" err "is of another build"
ask fit -k "$A/bzImage" >out
has "so is a bzImage" err "boot image"

hashes() {
	printf 'details %s\n' "${@:2}" | "$ASK" -k "$1/vmlinux" | cut -d'|' -f3 | xargs
}
if ! built_with capstone; then
	skip "instruction hashes" "built without capstone"
else
	moved=(tcp_sendmsg_locked tcp_ack ip_rcv kmem_cache_free)
	is "functions that only moved keep their hashes" "$(hashes "$B" "${moved[@]}")" "$(hashes "$A" "${moved[@]}")"
	ok "one that changed does not" test "$(hashes "$B" generic_fillattr)" != "$(hashes "$A" generic_fillattr)"
fi

done_testing
