#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Which register holds which argument. The compiler's own code is the judge.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

cat >types.c <<'EOF'
typedef struct { } empty;
typedef struct { int a; short b; } small;
typedef struct { long a, b; } pair;
typedef struct { int a[3]; } twelve;
typedef union { pair a; char b; } either;
typedef struct { long a : 60, b : 60; } bits;
typedef struct { void *a[3]; } large;
typedef struct { char a[256]; } huge;
typedef struct __attribute__((packed)) { char a; long b; } packed;
typedef struct __attribute__((packed)) { char a; int b; } tight;
typedef struct __attribute__((packed)) { long a; char b; } neat;
typedef __int128 wide;
typedef struct { __int128 a; } boxed;
typedef struct { long a __attribute__((aligned(16))), b; } strict;
typedef struct __attribute__((aligned(16))) { long a; } padded;
typedef struct { double a; long b; } mixed;
typedef struct { double a[3]; } floats;
typedef struct { long a; char b[]; } open;

/* Each moves "last" to another register, which shows where it came in. */
#ifdef __x86_64__
#define SHOW(value) __asm__ volatile("mov %0, %%r11" : : "r"(value) : "r11")
#else
#define SHOW(value) __asm__ volatile("mov x15, %0" : : "r"(value) : "x15")
#endif
#define TRY(type) \
	void first_##type(type value, long last) { SHOW(last); } \
	void second_##type(long a, type value, long last) { SHOW(last); } \
	void sixth_##type(long a, long b, long c, long d, long e, type value, long last) { SHOW(last); } \
	type result_##type(long last) { SHOW(last); for (;;); }
TRY(empty) TRY(small) TRY(pair) TRY(twelve) TRY(either) TRY(bits) TRY(large) TRY(huge) TRY(packed)
TRY(tight) TRY(neat) TRY(wide) TRY(boxed) TRY(strict) TRY(padded) TRY(mixed) TRY(floats) TRY(open)
EOF

# From assembly: "FUNCTION INDEX" for the argument register that "last" is in; -1 for none.
true_registers() {
	awk 'BEGIN { split("rdi rsi rdx rcx r8 r9", names); for (i in names) at["%" names[i] ","] = i - 1
		for (i = 0; i < 8; i++) at["x" i] = i }
	/^[a-z]+_[a-z]+:/ { name = $1; sub(":", "", name); loaded = 0 }
	/\(%rsp\),|ldr.*\[sp/ { loaded = 1 }
	/mov.*%r11$/ { print name, !loaded && $2 in at ? at[$2] : -1 }
	/mov.*x15,/ { print name, !loaded && $3 in at ? at[$3] : -1 }' types.s
}

# judge WANT_UNSURE COMPILER...: "last" is in its true register, or left out for the types named.
judge() {
	local flags=(-O2 -g -w -Wno-psabi -fno-pie -fno-stack-protector)

	if ! can_compile "${@:2}"; then
		skip "${*:2}" "it is not installed"
		return 1
	fi
	"${@:2}" "${flags[@]}" -S types.c || exit
	"${@:2}" -nostdlib -static -Wl,-e,0 "${flags[@]}" -o vmlinux types.c || exit
	true_registers >truth
	ask "$(sed 's/ .*//; s/^/signature /' truth)" -k vmlinux |
		awk '{ print $NF ~ /^last:/ ? NF - 2 : -1 }' | paste -d' ' truth - >both
	is "${*:2}: no argument is in a wrong register" \
		"$(wc -l <both; awk '$3 != -1 && $2 != $3' both)" 72
	is "${*:2}: few are left out" \
		"$(awk '$3 == -1 && $2 != -1 { sub(".*_", "", $1); print $1 }' both | sort -u | xargs)" "$1"
}

signatures() {
	ask "$(printf 'signature %s\n' "$@")" -k vmlinux | paste -sd,
}

if judge "floats mixed open padded wide" x86_64-linux-gnu-gcc; then
	is "x86-64: the stack takes no register, and a result in memory the first" \
		"$(signatures second_large first_packed result_large)" \
		"void a:s64 last:s64,void last:s64,void :void last:s64"
fi
judge "floats mixed open padded wide" x86_64-linux-gnu-gcc -gdwarf-4
judge "floats mixed open padded" clang --target=x86_64-linux-gnu -fuse-ld=lld
if judge "boxed floats mixed open padded strict" aarch64-linux-gnu-gcc; then
	is "arm64: a large value is passed by address, and an __int128 from an even register" \
		"$(signatures first_large second_wide)" \
		"void value:other192 last:s64,void a:s64 :void value:s128 value:s128 last:s64"
fi
judge "boxed floats mixed open padded strict" clang --target=aarch64-linux-gnu -fuse-ld=lld

done_testing
