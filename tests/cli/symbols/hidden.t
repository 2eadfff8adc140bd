#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A module whose addresses the kernel hides is placed by a patch site.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

[ "$(uname -m)" = x86_64 ] || skip_all "the layout below is that of x86-64"
have gcc objcopy || skip_all "gcc or objcopy is not installed"

# Each function is 16 bytes from the next, and has its call return 9 bytes in.
cat >hidden.c <<'EOF'
#define FUNCTION(name, place) \
	static inline __attribute__((always_inline)) void in_##name(void) \
	{ __asm__ volatile(".skip 4, 0x90; call work"); } \
	__attribute__((section(place), aligned(16))) void name(void) { in_##name(); }
FUNCTION(first, ".text")
FUNCTION(second, ".text")
FUNCTION(untraced, ".text")
FUNCTION(start, ".init.text")
FUNCTION(rare, ".text.rare")
EOF
gcc -O2 -g -fno-toplevel-reorder -fno-ipa-icf -fcf-protection=none -c -o hidden.ko hidden.c

placed() {
	ask "$(printf 'site %s\n' "${@:2}")" --modules "$1" | paste -sd,
}

is "an address is placed from its own function's patch site" \
	"$(placed hidden.ko @7019^second:hidden@7010)" "second in_second"
is "which may follow a landing pad" "$(placed hidden.ko @7019^second:hidden@7014)" "second in_second"
is "or from that of a function before it" \
	"$(placed hidden.ko @7029^first:hidden@7000)" "untraced in_untraced"
is "also in a later section" "$(placed hidden.ko @7039^second:hidden@7010)" "rare in_rare"
is "__init code lies apart" \
	"$(placed hidden.ko @9009^start:hidden@9000 @9019^start:hidden@9000)" "start in_start,unknown"
is "nothing is placed past the module's end" "$(placed hidden.ko @7049^rare:hidden@7030)" unknown
is "nor by a patch site that does not fit the layout" \
	"$(placed hidden.ko @7029^second:hidden@7020)" unknown
is "nor where no call is" "$(placed hidden.ko @7017^second:hidden@7010)" unknown

mkdir split
objcopy --only-keep-debug hidden.ko split/hidden.ko.debug
is "without code to check by, only the patch site's own section is trusted" \
	"$(placed split @7029^second:hidden@7010 @7039^second:hidden@7010)" "untraced in_untraced,unknown"

done_testing
