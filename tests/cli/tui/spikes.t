#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# inlay browse on a file of inlay catch.
# shellcheck source=tests/support/browse.sh
. "$(dirname "$0")/../../support/browse.sh"

"$BUILD/tests/cli/tui/make-spikes" >spikes.part
browse 200x40 spikes.part
has 'a file of catch opens as spikes' seen '^\[1 Spikes\]'
press C
settle
is 'each call has one line, also one that was stuck' "$(outline | awk '{ print $1, $2 }' | xargs)" \
	'10.0 ms 50.0 ms'
goes 'which has its conclusion' G \
	'vfs_write took 50.0 ms in db-1: 40.0 ms blocked in vfs_write, held by back\\x1b\[7mup-2'
goes 'o puts the longest first' o '^ +50.0 ms'
goes 'H follows the chain to its end' 'C H' '40.0 ms +80.0% .* running in compress'
shows 'by way of the holder' 'held by back.*, which meanwhile was'
goes 'a search looks into the stacks' 'C g /mutex_unlock Enter' '- mutex_unlock$'
press k x
settle
lacks 'a function can be hidden from them' seen '- save_all$'
press m
shows 'there is no other metric' 'only times'
press '='
shows '= has the causes' '^ +2 +60.0 ms +50.0 ms +vfs_write: blocked'
shows 'and warns of a watch without its totals' 'warning: the watch was cut off'
done_testing
