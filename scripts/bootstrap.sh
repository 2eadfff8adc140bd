#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: scripts/bootstrap.sh demo | check | build
#
# Installs the packages that are missing (as root, or through sudo) and builds build/inlay. Then
#   demo   shows a recording of a real kernel, without and with its inlined functions
#   check  runs the tests that need neither root nor a guest

set -eu
cd "$(dirname "$0")/.."

debian='gcc libc6-dev make pkg-config libdw-dev libelf-dev libtraceevent-dev libtracefs-dev
	zlib1g-dev liblzma-dev libzstd-dev libcapstone-dev libdebuginfod-dev libiberty-dev
	libmd-dev libncurses-dev perl python3 python3-docutils binutils xz-utils zstd'
fedora='gcc make pkgconf-pkg-config elfutils-devel elfutils-libelf-devel libtraceevent-devel
	libtracefs-devel zlib-devel xz-devel libzstd-devel capstone-devel
	elfutils-debuginfod-client-devel perl-Test-Harness python3 python3-docutils binutils xz zstd
	binutils-devel libmd-devel ncurses-devel diffutils'
arch='gcc make pkgconf libelf libtraceevent libtracefs zlib xz zstd capstone debuginfod perl python
	python-docutils binutils libmd ncurses diffutils'

die() {
	echo "bootstrap: $*" >&2
	exit 2
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		command -v sudo >/dev/null || die "needs root or sudo to run: $*"
		sudo "$@"
	fi
}

# The lists are meant to be split into words.
# shellcheck disable=SC2086
install_packages() {
	if command -v apt-get >/dev/null; then
		missing=
		for package in $debian; do
			dpkg-query -W -f '${Status}\n' $package 2>/dev/null | grep -q ' installed$' ||
				missing="$missing $package"
		done
		[ -n "$missing" ] || return 0
		as_root apt-get update -q || echo "bootstrap: going on with the package lists at hand" >&2
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing
	elif command -v dnf >/dev/null; then
		rpm -q --quiet --whatprovides $fedora || as_root dnf install -y $fedora
	elif command -v pacman >/dev/null; then
		pacman -T $arch >/dev/null || as_root pacman -S --needed --noconfirm $arch
	else
		echo "bootstrap: no apt, dnf or pacman; going on without them. On Debian it needs:" $debian >&2
	fi
}

# The first top-level call of what inlay prints.
show() {
	printf '\n$ inlay %s\n' "$*"
	graph=$(build/inlay "$@")
	printf '%s\n' "$graph" | sed -n '/^ 0).*|/p; /|  }/q'
}

demo() {
	recording=tests/recordings/v1.dat.xz
	set -- report -q -G do_fsync
	printf '\nWhat the kernel shows of fsync():\n'
	show "$@" --no-inline "$recording"
	printf '\nWhat its source says:\n'
	show "$@" "$recording"
	printf '\nNext: build/inlay flame -o demo.svg %s\n' "$recording"
}

case ${1:-} in
demo | check | build) ;;
*) die "usage: scripts/bootstrap.sh demo | check | build" ;;
esac

install_packages
make -j"$(nproc)"
case $1 in
demo) demo ;;
check) make -j"$(nproc)" check ;;
esac
