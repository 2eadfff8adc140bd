#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Rust's names are the same paths in every view, with and without debug info.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

built_with libiberty || skip_all "built without libiberty"
have gcc objdump || skip_all "gcc or objdump is not installed"

# The symbols are rustc's. Labels give them to C functions, in the DWARF too.
go=_RNvCsatdfoCJcp2e_1k2go
closure=_RNCNvCsatdfoCJcp2e_1k2go0B3_
get=_RNvMNtCsatdfoCJcp2e_1k4syncINtB2_4LockThFhEhEE3getB4_
array=_RNvMNtCsatdfoCJcp2e_1k4syncINtB2_4LockAhj4_E3getB4_
drop=_RNvXs_NtCsatdfoCJcp2e_1k4syncINtB4_4LockmENtNtNtCsgEmfK2I1SDS_4core3ops4drop4Drop4dropB6_
get_path='<k::sync::Lock<(u8, fn(u8) -> u8)>>::get'
drop_path='<k::sync::Lock<u32> as core::ops::drop::Drop>::drop'
cat >k.c <<EOF
#define apart __attribute__((noipa))
void go(void) __asm__("$go"), closure(void) __asm__("$closure");
void get(void) __asm__("$get"), drop(void) __asm__("$drop.llvm.7");
apart void drop(void) { }
apart void get(void) { drop(); }
inline __attribute__((always_inline)) void closure(void) { get(); }
apart void go(void) { closure(); }
EOF
gcc -O2 -g -fno-optimize-sibling-calls -fno-pie -nostdlib -static -Wl,-e,$go -o vmlinux k.c

after_call_in() {
	objdump -d --prefix-addresses vmlinux | grep -A1 -E "<$1(\+0x[0-9a-f]+)?> (call|bl)\s" |
		sed -En '$s/^[0-9a-f]+ <([^>]*)>.*/\1/p'
}

cat >trace <<EOF
# tracer: function_graph
 0)               |  $go() {
 0)               |    $get() { /* <-$(after_call_in $go) */
 0)   1.000 us    |      $drop.llvm.7(); /* <-$(after_call_in $get) ret=0x1 */
 0)   2.000 us    |    } /* $get */
 0)   4.000 us    |  } /* $go ret=0x0 */
EOF
fold=(fold --weight=calls --root=none)

prints "traced and inlined functions have their paths" "${fold[@]}" -k vmlinux trace <<EOF
k::go 1
k::go;k::go::{closure#0}_[i];$get_path 1
k::go;k::go::{closure#0}_[i];$get_path;$drop_path.llvm.7 1
EOF
cp out folded
has "and all are resolved" err ' 0 unresolved'
sed 's/k::go::{closure#0}_\[i\];//' folded >plain
prints "so they do without debug info" "${fold[@]}" trace <plain

run report -k vmlinux trace
cp out report
lacks "a report has mangled names only in return addresses" report '[ |]_R'
prints "and reads back" "${fold[@]}" report <folded
run report --no-inline --graph-opts retaddr trace
cp out report
prints "one without inlined frames can get them later" "${fold[@]}" -k vmlinux report <folded
run flame -o flame.svg folded
has "so does folded text" flame.svg "k::sync::Lock&lt;\(u8, fn\(u8\) -&gt; u8\)&gt;&gt;::get"

for pattern in "$get_path" '*::get' "$get" '_RNvM*3get*'; do
	prints "-G $pattern" "${fold[@]}" -G "$pattern" trace <<EOF
$get_path 1
$get_path;$drop_path.llvm.7 1
EOF
done
prints "a path takes the copy that LTO renamed" "${fold[@]}" -G "$drop_path" trace <<<"$drop_path.llvm.7 1"
is "an inlined function is found by its path" "$(ask 'inlined k::go::*' -k vmlinux | xargs)" \
	'k::go::{closure#0}<k::go'

# Each type is a pair of the one before, so that the path doubles 40 times.
bomb=$(python3 -c 'digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
text, last = "INvC1a1bThhE", 8
for _ in range(40):
	back = "B%s%s_" % (digits[(last - 1) // 62], digits[(last - 1) % 62])
	text, last = text + "T" + back + back + "E", len(text)
print("_R" + text + "E")')
printf ' 0)   1.000 us    |  %s();\n' "$array" _Read_lock "$bomb" >odd
prints "a name that is not Rust's, or has no end, stays" "${fold[@]}" odd <<EOF
<k::sync::Lock<[u8_ 4]>>::get 1
$bomb 1
_Read_lock 1
EOF
prints "brackets in a path are no glob" "${fold[@]}" -G '<k::sync::Lock<[u8; 4]>>::get' odd \
	<<<'<k::sync::Lock<[u8_ 4]>>::get 1'

done_testing
