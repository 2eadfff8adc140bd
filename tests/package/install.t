#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Installs what is committed in each way, removes the sources, and uses the result.
# Needs git, man and debhelper. It builds four times, so it is not part of "make check".
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

xz -dc "$ROOT/tests/recordings/v1.dat.xz" >recording
make=(env -u MAKEFLAGS make -s -j"$(nproc)" CFLAGS=-O0)

runs_main_job() {
	"$1" report -q recording >graph && grep -q '(inline)' graph
}

# works NAME PREFIX
works() {
	ok "$1: inlay shows inlined functions" runs_main_job "$2/bin/inlay"
	MANPATH=$2/share/man man inlay >page 2>&1
	has "$1: man inlay works" page 'kernel call graphs'
	is "$1: each command has a page" "$(find "$2/share/man" -name 'inlay-*' | wc -l)" \
		"$("$2/bin/inlay" --help | grep -c '^  [a-z]\+  ')"
	is "$1: bash and zsh get completion" "$(find "$2"/share/{bash-completion,zsh} -type f | wc -l)" 2
}

git clone -q "$ROOT" clone
{
	"${make[@]}" -C clone install prefix="$PWD/from-clone"
	"${make[@]}" -C clone install prefix=/usr DESTDIR="$PWD/staged"
	find staged -type f >installed
	"${make[@]}" -C clone uninstall prefix=/usr DESTDIR="$PWD/staged"
	"${make[@]}" -C clone static
	DEB_BUILD_OPTIONS="nocheck noopt parallel=$(nproc)" env -u MAKEFLAGS make -s -C clone deb
	mv clone/build/inlay-*.tar.gz clone/build/inlay_*.deb clone/build/static/inlay .

	mkdir archive && tar -xf inlay-*.tar.gz -C archive --strip-components=1
	"${make[@]}" -C archive install prefix="$PWD/from-archive"
	dpkg-deb -x inlay_*.deb from-package
} >build.log 2>&1 || tail -n 30 build.log >&2
rm -rf clone archive

works "from a clone" "$PWD/from-clone"
works "from the archive" "$PWD/from-archive"
works "from the package" "$PWD/from-package/usr"
has "DESTDIR is honoured" installed '^staged/usr/bin/inlay$'
is "uninstall leaves no file" "$(find staged -type f)" ""
ok "the static build works" runs_main_job ./inlay
readelf -dl inlay >segments
lacks "and needs no library" segments 'NEEDED|INTERP'

done_testing
