#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# scripts/check-structure notices each kind of breach.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../support/lib.sh"

mkdir -p clean/{util,graph,cmd}
echo 'struct map {};' >clean/util/map.h
echo '#include "util/map.h"' | tee clean/util/map.c >clean/graph/call.h
touch clean/graph/{stack,task}.h
echo '#include "graph/call.h"' >clean/graph/stack.c
echo '#include "graph/stack.h"' | tee clean/graph/task.c >clean/cmd/fold.c
ok "a clean tree passes" "$ROOT/scripts/check-structure" clean

# notices NAME FILE LINE MESSAGE: with LINE added to FILE, the check fails with just this message.
notices() {
	rm -rf tree
	cp -R clean tree
	mkdir -p "tree/${2%/*}"
	echo "$3" >>"tree/$2"
	"$ROOT/scripts/check-structure" tree >out
	is "$1" "$? $(cat out)" "1 $4"
}

notices "an include from a later folder" util/log.c '#include "graph/call.h"' \
	'util/log.c:1: includes graph/call.h, but util/ comes before graph/'
notices "a relative include, which could hide one" util/log.c '#include "../graph/call.h"' \
	'util/log.c:1: ../graph/call.h is not a path from the top of the sources'
notices "an unknown folder" misc/odd.c '' 'misc/: has no place in FOLDERS'
notices "a circle of three" graph/call.c '#include "graph/task.h"' \
	"a circle: graph/call.c:1 includes graph/task.h, graph/task.c:1 includes graph/stack.h, \
graph/stack.c:1 includes graph/call.h"
notices "a tag that is defined twice" cmd/fold.c 'static const struct map {' \
	'the tag map is defined more than once: cmd/fold.c:2, util/map.h:1'

done_testing
