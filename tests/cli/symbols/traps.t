#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Code that is easy to misread, and that the toy kernel does not have.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

have gcc objdump || skip_all "gcc or objdump is not installed"

cat >shared.h <<'EOF'
#define always static inline __attribute__((always_inline))
void work(int n);
always void inner(void) { work(1); }
static __attribute__((noinline)) void in_header(void) { inner(); __asm__(""); }
EOF
cat >a.c <<'EOF'
#include "shared.h"
__attribute__((noreturn)) void halt(void);
void from_a(void) { in_header(); }
always void give_up(void) { halt(); }
void ends_in_call(void) { give_up(); }
void follower(void) { }
void before_weak(void) { }
__attribute__((weak)) void replaced(void) { inner(); __asm__(""); }
static inline void recurse(int n)
{
	if (n > 0)
		recurse(n - 1);
	work(n);
}
void walk(int n) { recurse(n); }
static __attribute__((noinline)) int fixed(int a, int b) { work(a * b); return -a; }
int use_fixed(int a) { return fixed(a, 3) * fixed(a + 1, 3); }
EOF
cat >b.c <<'EOF'
#include "shared.h"
void from_b(void) { in_header(); }
void replaced(void) { }
__attribute__((noipa)) void work(int n) { }
void halt(void) { for (;;); }
EOF
gcc -O2 -g -fno-toplevel-reorder -fno-align-functions -fno-ipa-icf -fno-optimize-sibling-calls \
	-fno-pie -nostdlib -static -Wl,-e,walk -o vmlinux a.c b.c

# calls FUNCTION: the return address of each call between its symbol and the next.
calls() {
	objdump -d --no-show-raw-insn --prefix-addresses vmlinux |
		grep -A1 -E "<$1(\+0x[0-9a-f]+)?> (call|bl)\s" |
		sed -En '/> (call|bl)\s/d; s/^[0-9a-f]+ <([^>]*)>.*/site \1/p'
}

is "copies of a function in a header are not ambiguous" \
	"$(ask "$(calls in_header)" -k vmlinux | xargs)" "in_header inner in_header inner"
is "a last call that never returns names the next function" "$(calls ends_in_call)" "site follower"
is "and resolves in its own" "$(ask "site follower+0x0" -k vmlinux)" "ends_in_call give_up"
is "the remains of a weak function are not the function before" \
	"$(ask "$(calls before_weak)" -k vmlinux)" unknown

gcc -O3 -g -fno-ipa-sra -fno-pie -nostdlib -static -Wl,-e,walk -o vmlinux a.c b.c
ask "$(calls '(walk|recurse[.a-z0-9]*)')" -k vmlinux >out
has "true recursion keeps its frames" out "recurse recurse"
is "a clone for a constant keeps its result" "$(ask "signature fixed.constprop.0" -k vmlinux)" s32

done_testing
