#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Finding debug info, and refusing what does not fit.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

id=$(build_id "$FIXTURE/vmlinux") module_id=$(build_id "$FIXTURE/demo.ko")
lock="site $(site vfs_read _raw_spin_lock)" chain="vfs_read file_accessed spin_lock raw_spin_lock"
demo="site $(site demo_transfer copy_to_user)"
debug=root/usr/lib/debug

# put FILE PATH
put() {
	install -D -m 644 "$FIXTURE/$1" "$2"
}

# refused NAME ERRNO REGEX QUESTIONS OPTION...
refused() {
	is "$1 is refused" "$(ask "${@:4}" | tail -n 1)" "failed: $2"
	has "$1: the cause" err "$3"
}

# note ID FILE: a note that is to be skipped, then the build ID.
note() {
	mkdir -p "$(dirname "$2")"
	python3 -c 'import struct, sys
id = bytes.fromhex(sys.argv[1])
sys.stdout.buffer.write(struct.pack("=3I", 6, 1, 3) + b"Linux\0\0\0x\0\0\0" +
			struct.pack("=3I", 4, len(id), 3) + b"GNU\0" + id)' "$1" >"$2"
}

is "to find nothing is no error" "$(ask fit --release 9.1)" "no symbols"
has "but a note with the remedy" err "vmlinux with -k"
refused "its absence, if required," ENOENT "no debug info for kernel 9.1" fit --release 9.1 --required

for place in "$debug/boot/vmlinux-9.1" "$debug/lib/modules/9.1/vmlinux.debug" \
	root/lib/modules/9.1/build/vmlinux "$debug/.build-id/${id:0:2}/${id:2}.debug"; do
	rm -rf root
	put vmlinux "$place"
	is "found in ${place#root}" "$(ask fit --release 9.1 --build-id "$id")" "$PWD/$place build-id sizes=0"
done

rm -rf root
put other/vmlinux "$debug/boot/vmlinux-9.1"
is "the right release of another build is not taken" "$(ask fit --release 9.1 --build-id "$id")" "no symbols"
has "but named" err "vmlinux-9.1 is of another build"
put vmlinux root/boot/vmlinux-9.1
is "and the search goes on" "$(ask "$lock" --release 9.1 --build-id "$id")" "$chain"

for place in "$debug/lib/modules/9.1/kernel/drivers/demo.ko.debug" root/lib/modules/9.1/extra/demo.ko \
	"$debug/.build-id/${module_id:0:2}/${module_id:2}.debug"; do
	put demo.ko "$place"
	is "a module is found in ${place#root}" \
		"$(ask "$demo" --release 9.1 --build-id "$id" --loaded "demo,$module_id")" demo_transfer
	rm "$place"
done
is "a module that is nowhere has no frames" "$(ask "$demo
$demo" --release 9.1 --build-id "$id" | xargs)" "unknown unknown"
is "which is said once" "$(grep -c 'no debug info for module demo' err)" 1

mkdir -p root/proc/sys/kernel
echo 9.1 >root/proc/sys/kernel/osrelease
note "$id" root/sys/kernel/notes
is "for text, the running kernel's is a guess" "$(ask fit)" "$PWD/root/boot/vmlinux-9.1 guessed sizes=0"
is "a guess that does not fit fails in silence" \
	"$(ask "site vfs_read+0x1/0x9990" --force | xargs; cat err)" "failed: ESTALE"
is "a trace of another release is not guessed at" "$(ask fit --release 8.0)" "no symbols"
rm -rf root

put vmlinux tree/vmlinux
put demo.ko tree/drivers/misc/demo.ko
is "a module is not looked for all over vmlinux's directory" "$(ask "$demo" -k tree/vmlinux)" unknown
is "--modules searches a directory" "$(ask "$demo" -k tree/vmlinux --modules tree)" demo_transfer
echo drivers/misc/demo.o >tree/modules.order
is "a build tree lists its modules" "$(ask "$demo" -k tree/vmlinux)" demo_transfer
put vmlinux package/boot/vmlinux-9.1
put demo.ko package/lib/modules/9.1/kernel/demo.ko
is "so does an unpacked package" "$(ask "$demo" -k package/boot/vmlinux-9.1 --release 9.1)" demo_transfer
put demo.ko renamed.ko
is "a module resolves without vmlinux, whatever its file is called" \
	"$(ask "$demo
$lock" --modules renamed.ko | xargs)" "demo_transfer unknown"
objcopy --only-keep-debug renamed.ko demo.ko.debug
is "so does a separate debug file" "$(ask "$demo" --modules demo.ko.debug)" demo_transfer
rm demo.ko.debug

k=(-k "$FIXTURE/vmlinux") other=(-k "$FIXTURE/other/vmlinux")
refused "another build ID" ESTALE "its build ID is .*, not $id" fit "${other[@]}" --build-id "$id"
refused "another size" ESTALE "another build.*the size of vfs_read is" "$lock" "${other[@]}"
refused "a function that is not there" ESTALE "has no function absent" "site absent+0x1/0x10" "${k[@]}"
is "sizes that fit are counted" "$(ask "$lock
fit" "${k[@]}" | tail -n 1)" "$FIXTURE/vmlinux sizes=1"
is "a build ID outweighs a size" "$(ask "${lock%/*}/0x9990" "${k[@]}" --build-id "$id")" "$chain"
is "--force goes on" "$(ask "$lock
$lock" "${other[@]}" --force | cut -d' ' -f1 | xargs)" "vfs_read vfs_read"
is "with one warning" "$(grep -c 'because of --force' err)" 1

is "a module of another build ID loses its frames, and the rest goes on" \
	"$(ask "$demo
func demo_read:demo
$lock" "${k[@]}" --loaded demo,00ff | xargs)" "unknown unknown $chain"
is "with one warning" "$(grep -c 'demo.ko is of another build' err)" 1
is "so does one with another size, from then on" "$(ask "$demo
${demo%/*}/0x9990:demo
$demo" "${k[@]}" | xargs)" "demo_transfer unknown unknown"
is "but for the last symbol of a section" \
	"$(ask "site $(site init_module fd_install | sed 's,/.*:,/0x9990:,')" "${k[@]}")" "init_module demo_register"
put dwarf4/demo.ko two/a/demo.ko
put demo.ko two/b/demo.ko
ask "$demo" --modules two --loaded "demo,$module_id" -v >/dev/null
has "the build ID chooses among files of one name" err "two/b/demo.ko: using it"

objcopy --strip-debug "$FIXTURE/vmlinux" stripped
refused "a stripped vmlinux" ENODATA "stripped.*CONFIG_DEBUG_INFO" fit -k stripped
{ head -c 514 /dev/zero; echo HdrS; } >bzImage
refused "a bzImage" ENOEXEC "boot image" fit -k bzImage
refused "text" ENOEXEC "not an ELF file" fit -k "$FIXTURE/trace.txt"
refused "a directory" ENOEXEC "not a regular file" fit -k tree
refused "a missing file" ENOENT "absent: No such file" fit -k absent
refused "a module as vmlinux" ENOEXEC "with --modules" fit -k renamed.ko
refused "vmlinux as a module" ENOEXEC "with -k" fit --modules tree/vmlinux
refused "a missing --modules" ENOENT "absent: No such file" fit --modules absent
head -c 20000 "$FIXTURE/vmlinux" >short
refused "a truncated vmlinux" EBADMSG "cut short" fit -k short
if objcopy --compress-debug-sections=zstd "$FIXTURE/vmlinux" zstd 2>/dev/null; then
	ask "$lock" -k zstd >out
	ok "zstd sections are read, or named as the cause" grep -Eq "^$chain|compressed with zstd" out err
else
	skip "zstd sections" "objcopy cannot make them"
fi

# The "server" is a directory.
put vmlinux "server/buildid/$id/debuginfo"
export DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/cache
is "debuginfod is not asked without the option" "$(ask fit --build-id "$id"; ls -d cache 2>/dev/null)" "no symbols"
ask "$lock" --build-id "$id" --debuginfod >out
if ! built_with libdebuginfod; then
	skip "debuginfod" "built without libdebuginfod"
else
	is "--debuginfod fetches vmlinux" "$(cat out)" "$chain"
	ask fit --build-id 00ff00ff --debuginfod >/dev/null
	has "or says that it cannot" err "cannot download the debug info of vmlinux"
fi

done_testing
