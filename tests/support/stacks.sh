# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Inputs and filters for the tests of fold and flame.

# Prints two tasks' calls with their added frames, as inlay reports them.
annotated_trace() {
	cat <<'EOF'
# tracer: function_graph
#
# CPU  TASK/PID         DURATION                  FUNCTION CALLS
# |     |    |           |   |                     |   |   |   |
 0)     cat-10     |               |  ksys_read() { /* (untraced) */
 0)     cat-10     |               |    vfs_read() {
 0)     cat-10     |   1.000 us    |      _raw_spin_lock();
 0)     cat-10     |               |      new_sync_read() { /* (inline) */
 0)     cat-10     |               |        ext2_read [ext2]() {
 0)     cat-10     |   3.000 us    |          copy_page.isra.0();
 0)     cat-10     |   5.000 us    |        }
 0)     cat-10     |   0.500 us    |        _raw_spin_lock();
 0)     cat-10     | ~ 5.500 us    |      } /* new_sync_read (inline) */
 0)     cat-10     |   8.000 us    |    }
 0)     cat-10     | ~ 8.000 us    |  } /* ksys_read (untraced) */
 1)     sh-20      |               |  vfs_write() {
 1)     sh-20      |   0.250 us    |    copy_page.isra.0();
 1)     sh-20      |   0.250 us    |    copy_page.isra.0();
 1)     sh-20      |   2.000 us    |  }
EOF
}

# Prints a call by each of the tasks whose names are hardest to keep as text.
hostile_trace() {
	local name pid=0
	for name in '</text><script>' 'a&b"' "]]>'" $'bad\xff\x1b' 'x;y z 7'; do
		printf ' 0) %s-%d |   1.000 us    |  vfs_read();\n' "$name" $((++pid))
	done
}

# Adds up the lines whose first columns are equal.
merge_lines() {
	awk '{ weight = $NF; sub(/ [0-9]+$/, ""); sums[$0] += weight }
		END { for (key in sums) if (sums[key]) printf "%s %.0f\n", key, sums[key] }' | sort
}

without_added_frames() {
	sed -E 's/[^;]*_\[[iu]\];//g' | merge_lines
}

folded_total() {
	awk '{ sum += $NF } END { printf "%.0f\n", sum }'
}

# svg_frames FILE: "X Y WIDTH TOOLTIP" for each frame, with "|" between the tooltip's lines.
svg_frames() {
	PYTHONPATH=$ROOT/tests/support python3 -X utf8 -c '
import sys, flame_page
for frame in flame_page.frames_in_file(sys.argv[1]):
    print(*(round(frame[key]) for key in ("x", "y", "width")), frame["tooltip"].replace("\n", "|"))
' "$1"
}

need_browser() {
	command -v python3 >/dev/null || skip_all "python3 is not installed"
	have "${CHROMIUM:-chromium}" || have "${FIREFOX:-firefox-esr}" || skip_all "no browser is installed"
}
