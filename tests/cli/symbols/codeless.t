#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Separate debug files, which get their code from the image that they were split off.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

have objcopy || skip_all "objcopy is not installed"
id=$(build_id "$FIXTURE/vmlinux")
debug=root/usr/lib/debug
every_question "$FIXTURE/trace.txt" | sort -u >questions
ask "$(cat questions)" -k "$FIXTURE/vmlinux" >whole

# whole NAME OPTION...: all answers are those of the whole files, and nothing is said.
whole() {
	ask "$(cat questions)" "${@:2}" | cat - err >got
	same "$1" got whole
}

mkdir -p split "$debug/boot" "$debug/lib/modules/9.1" root/boot root/lib/modules/9.1/extra
for file in vmlinux demo.ko; do
	objcopy --only-keep-debug "$FIXTURE/$file" "split/$file.debug"
done
objcopy --strip-all "$FIXTURE/vmlinux" image
objcopy --strip-debug "$FIXTURE/demo.ko" module

is "without code, a return address has its frames" \
	"$(ask "site $(site vfs_read _raw_spin_lock)
site $(site demo_transfer copy_to_user)
details vfs_read" -k split/vmlinux.debug | sed 's/^[0-9]*|[0-9]*|\([^|]*\)|.*/hash \1/' | xargs)" \
	"vfs_read file_accessed spin_lock raw_spin_lock demo_transfer hash 0"
is "and the loss is told once for each file" "$(grep -c 'debug holds no code' err)" 2
objcopy --strip-all "$FIXTURE/other/vmlinux" split/vmlinux
ask fit -k split/vmlinux.debug >/dev/null
has "the code of another build is not taken" err "holds no code"

cp image split/vmlinux
cp module split/demo.ko
whole "the code is found beside the debug file" -k split/vmlinux.debug
whole "and in a directory of --modules" -k "$FIXTURE/vmlinux" --modules split
"$INLAY" fold -k "$FIXTURE/vmlinux" "$FIXTURE/trace.txt" >folded 2>/dev/null
prints "a trace folds as with the whole files" fold -k split/vmlinux.debug "$FIXTURE/trace.txt" <folded

cp split/vmlinux.debug "$debug/boot/vmlinux-9.1.debug"
cp split/demo.ko.debug "$debug/lib/modules/9.1"
cp image root/boot/vmlinux-9.1
cp module root/lib/modules/9.1/extra/demo.ko
installed=(--release 9.1 --build-id "$id")
whole "and where packages install it" "${installed[@]}"

if have eu-strip; then
	eu-strip -g -f "$debug/lib/modules/9.1/demo.ko.debug" -o root/lib/modules/9.1/extra/demo.ko \
		"$FIXTURE/demo.ko"
	whole "with its relocations, which eu-strip leaves out" "${installed[@]}"
else
	skip "eu-strip" "it is not installed"
fi

if built_with liblzma; then
	rm root/boot/vmlinux-9.1
	python3 -c 'import lzma, struct, sys
plain = open("image", "rb").read()
payload = lzma.compress(plain) + struct.pack("<I", len(plain))
head = bytearray(1024 + 16)
head[0x1f1], head[0x202:0x206], head[0x248:0x250] = 1, b"HdrS", struct.pack("<2I", 16, len(payload))
sys.stdout.buffer.write(head + payload + b"decompressor")' >root/boot/vmlinuz-9.1
	whole "a boot image is unpacked for it" "${installed[@]}"
else
	skip "a boot image" "built without liblzma"
fi

done_testing
