#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Live traces get their inlined frames: from either source, in modules, and with addresses hidden.
# shellcheck source=tests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

guest --cpus 1 <<'END'
set -f
few='-T vfs_* -T rw_verify_area -T *fdget* -T ksys_read'

# A distribution's debug info is found without an option.
if [ -d /kernel/debug ]; then
	mkdir -p /usr/lib
	ln -s /kernel/debug /usr/lib/debug
else
	debuginfo='-k /kernel/vmlinux'
fi
step check inlay check $debuginfo
step graph inlay $debuginfo -G vfs_read -- head /proc/version
step inlined inlay fold $debuginfo --weight=calls -T '*read*' -G new_sync_read -- head /proc/version
step list inlay $debuginfo -F new_sync_read
step wrong inlay -k /bin/file-workload -- touch ran
rm -f /usr/lib/debug

step both inlay record -o both.dat --call-sites=function --graph-opts retaddr -- file-workload 100
step narrow inlay record -o narrow.dat --call-sites=function -T '*sys_*' -T 'vfs_*' -G vfs_statx -G '*sys_chdir' -- \
	sh -c 'cd /; file-workload 2000; cd /'
step infer inlay record -o infer.dat --call-sites=infer $few -- head /proc/version

disk='dd if=/dev/zero of=/dev/ram0 bs=4k count=3 conv=fsync'
step passing inlay record -o passing.dat -T :mod:brd -- sh -c "insmod /kernel/brd.ko; $disk; rmmod brd"
insmod /kernel/brd.ko
step loaded inlay record -o loaded.dat -T :mod:brd -T '*alloc_pages*' -- $disk
if [ -e /kernel/ext2.ko ]; then
	mke2fs /dev/ram1 >/dev/null
	step ext2 inlay fold $debuginfo --modules /kernel --weight=calls -T :mod:ext2 -- sh -c \
		'insmod /kernel/ext2.ko; mount -t ext2 /dev/ram1 /mnt; file-workload 5 /mnt; umount /mnt'
fi

step shown inlay record -o shown.dat $few -- head /proc/version
echo 2 >/proc/sys/kernel/kptr_restrict
step hidden inlay record -o hidden.dat $few -- head /proc/version
cat /proc/sys/kernel/kptr_restrict >restriction

# The same work in modules, with their addresses shown and hidden.
if [ -e /kernel/ext2.ko ]; then
	work='mount -t ext2 /dev/ram1 /mnt; file-workload 5 /mnt; umount /mnt'
	for level in 0 2; do
		echo $level >/proc/sys/kernel/kptr_restrict
		rmmod ext2
		step live$level inlay fold $debuginfo --modules /kernel --weight=calls --root=none \
			-T :mod:ext2 -- sh -c "insmod /kernel/ext2.ko; $work"
		step stored$level inlay record -o stored$level.dat $debuginfo --modules /kernel \
			-T :mod:ext2 -- sh -c "$work"
	done
	step inlined_in_module inlay fold $debuginfo --modules /kernel --weight=calls -T :mod:ext2 \
		-G ext2_alloc_branch -- sh -c "$work"
fi
END

debuginfo=(-k "$KERNEL/vmlinux")
[ -d "$KERNEL/debug" ] && debuginfo+=(--modules "$KERNEL/debug") || debuginfo+=(--modules "$KERNEL")

# folded NAME ARGUMENT...
folded() {
	"$INLAY" fold --weight=calls --root=none "${debuginfo[@]}" "${@:2}" >"$1.folded" 2>"$1.log"
}

has "check finds the debug info" check.out '^debug info +ok'
has "a live graph has inlined frames" graph.out '\(\) \{ /\* \(inline\) \*/'
has "auto says which source it took" graph.err 'call sites come from'
has "-G takes an inlined function" inlined.out 'new_sync_read(_\[i\])?;'
ok "and shows nothing else" test "$(grep -vc new_sync_read inlined.out)" = 0
has "-F names its host" list.out '^new_sync_read( \(inline\) in vfs_read)?$'
exited "a wrong vmlinux is refused" wrong 2
ok "before the command runs" test ! -e ran

folded function --call-sites=function both.dat
is "with the function tracer, every call is there" "$(calls function.folded vfs_unlink)" 100
# An interrupt between a call's two records can cost it its site.
ok "and it gives them inlined frames" \
	test "$(calls function.folded '__do_sys_unlink_.i.;.*vfs_unlink')" -ge 98

folded narrow narrow.dat
has "with -G, the second tracer's records still pair up" narrow.folded '_\[[iu]\];__x64_sys_chdir [0-9]+$'
has "and those that are left out are not lost" narrow.log ' 0 unresolved, 0 events lost'
lacks "nor warned of" narrow.log 'warning:.*(lost|damaged)'
run report --graph-opts retaddr infer.dat
lacks "infer records no sites" out '<-'

folded passing passing.dat
has "a module that comes and goes during the run has names" passing.folded 'brd_submit_bio'
lacks "and -T holds before it is loaded" passing.folded '(^|;)__x64_sys_execve [0-9]'
has "its initialization too" passing.folded 'brd_alloc|brd_init'
folded loaded loaded.dat
has "calls in a module get inlined frames" loaded.folded 'brd_submit_bio;.*brd_[a-z_]*_\[i\]'
if [ -e ext2.out ]; then
	has "live too, in one that the command loads" ext2.out 'ext2_[a-z_]*_\[i\];ext2_'
	is "with every call" "$(calls ext2.out ext2_unlink)" 5
fi

folded shown shown.dat
folded hidden hidden.dat
has "a filtered trace has inlined frames" shown.folded '_\[i\]'
same "kptr_restrict=2 makes no difference to them" hidden.folded shown.folded
is "and stays as it is" "$(cat restriction)" 2

# in_ext2 FILE: each way from a function of the module to a callee, through inlined functions.
in_ext2() {
	grep -Eo 'ext2_[a-z_]*;([a-z0-9_]*_\[i\];)+ext2_[a-z_]* ' "$1" | sort -u
}

if [ -e live2.out ]; then
	for level in 0 2; do
		"$INLAY" fold --weight=calls "stored$level.dat" >"stored$level.out" 2>"stored$level.log"
		in_ext2 "live$level.out" >"live$level.ways"
		in_ext2 "stored$level.out" >"stored$level.ways"
	done
	same "nor in a module that is loaded during the run" live2.ways live0.ways
	has "where every call is resolved" live2.err ' 0 unresolved'
	same "nor in the stored symbols of one that was loaded before" stored2.ways stored0.ways
	has "-G finds a function that is inlined in a module" inlined_in_module.out 'ext2_alloc_branch_\[i\];'
fi
done_testing
