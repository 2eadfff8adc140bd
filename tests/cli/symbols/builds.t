#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each way of building gives the chains, files and lines that llvm-symbolizer gives.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

have llvm-symbolizer llvm-objdump llvm-nm || skip_all "llvm is not installed"

# agrees NAME ARGUMENT...
agrees() {
	if "$ROOT/tests/cli/symbols/compare.py" "$ASK" "${@:2}" >out 2>&1; then
		pass "$1"
	else
		fail "$1" "$(cat out)"
	fi
}

build() {
	"$ROOT/tests/fixture/build.sh" "$@" >build.log 2>&1
}

# like_plain NAME DIRECTORY [PLAIN]: the same code, with its debug info in another form.
like_plain() {
	local plain=${3:-$FIXTURE}
	every_question "$plain/trace.txt" | grep -v '^details' >questions
	echo 'inlined raw_spin_lock' >>questions
	"$ASK" --sources -k "$plain/vmlinux" <questions >want
	"$ASK" --sources -k "$2/vmlinux" <questions >got
	same "$1" got want
}

copy() {
	mkdir "$1"
	cp "$FIXTURE"/{vmlinux,demo.ko} "$1"
}

for variant in . dwarf4 clang; do
	kernel=$FIXTURE/$variant
	if [ $variant != clang ] || have clang; then
		agrees "vmlinux of ${variant/./gcc}" "$kernel/vmlinux"
		agrees "module of ${variant/./gcc}" "$kernel/vmlinux" --module "$kernel/demo.ko"
	else
		skip "$variant" "it is not installed"
	fi
done

copy no-aranges
objcopy -R .debug_aranges no-aranges/vmlinux
like_plain "without .debug_aranges" no-aranges

copy zlib
objcopy --compress-debug-sections=zlib zlib/vmlinux
objcopy --compress-debug-sections=zlib zlib/demo.ko
like_plain "with compressed sections" zlib

copy placed
objcopy --change-section-address .init.text=0x40 --change-section-address .bss=0x10 placed/demo.ko
like_plain "with a module whose sections have addresses" placed

for program in gzip:gz xz:xz zstd:zst; do
	if have "${program%:*}" && can_unpack "${program%:*}"; then
		copy "${program%:*}"
		rm "${program%:*}/demo.ko"
		"${program%:*}" <"$FIXTURE/demo.ko" >"${program%:*}/demo.ko.${program#*:}"
		like_plain "with a module packed by ${program%:*}" "${program%:*}"
	else
		skip "${program%:*} modules" "the program or its library is missing"
	fi
done

if have dwz; then
	copy dwz
	cp dwz/vmlinux dwz/twin
	dwz -m "$PWD/dwz/shared" dwz/vmlinux dwz/twin
	like_plain "after dwz" dwz
else
	skip "dwz" "it is not installed"
fi

build split gcc -gsplit-dwarf
like_plain "with split DWARF" split
rm split/*.dwo
is "without its .dwo files, a site is unknown" \
	"$(ask "site $(site vfs_read _raw_spin_lock)" -k split/vmlinux)" unknown
has "and that is said" err "\.dwo files are missing"

build mapped gcc -fdebug-prefix-map="$ROOT/tests/fixture/linux/=" -fdebug-prefix-map="$PWD/mapped=out"
like_plain "with paths mapped as distributions do" mapped

if have clang ld.lld; then
	# The hooks are called from assembly and by the code generator, so LTO must leave them be.
	build lto clang -flto=thin -fuse-ld=lld -Wno-unused-command-line-argument
	agrees "clang's LTO" lto/vmlinux
else
	skip "clang's LTO" "clang or lld is not installed"
fi

if have aarch64-linux-gnu-gcc qemu-aarch64; then
	EMULATOR=qemu-aarch64 build arm64 aarch64-linux-gnu-gcc
	agrees "arm64" arm64/vmlinux
	prepare=$(site show _raw_spin_unlock 1 arm64/trace.txt)
	is "arm64 calls tell namesakes apart, and its modules resolve" \
		"$(ask "site $prepare _raw_spin_unlock
site $(site init_module fd_install 1 arm64/trace.txt)" -k arm64/vmlinux | paste -sd,)" \
		"show proc_prepare,init_module demo_register"
else
	skip "arm64" "the cross compiler or qemu-user is not installed"
fi

done_testing
