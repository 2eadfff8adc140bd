#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Every key of inlay browse but those of the source, on traces whose figures are plain to see.
# shellcheck disable=SC2016,SC2046
# shellcheck source=tests/support/browse.sh
. "$(dirname "$0")/../../support/browse.sh"

filled_lines() {
	screen | grep .
}

graph 'top{' zeta 'wrap{' work=20 '}' 'alpha{' work=3 '}' '}' \
	'top{' zeta middle 'wrap{' work=40 '}' 'alpha{' work=2 '}' '}' other=2 >small.txt
browse 80x24 small.txt
becomes 'the first screen' '' "$(cat <<'EOF2'
[1 Tree] 2 Profile  3 Calls  | traced time 76.0 us | small.txt
   Calls      Time  Share      Self  Function
       2   74.0 us  97.4%   2.00 us  - top
       2   2.00 us   2.6%   2.00 us  |- zeta
       1   1.00 us   1.3%   1.00 us  |- middle
       2   62.0 us  81.6%   2.00 us  |- wrap
       2   60.0 us  78.9%   60.0 us  | >  work
       2   7.00 us   9.2%   2.00 us  `- alpha
       2   5.00 us   6.6%   5.00 us    >  work
       1   2.00 us   2.6%   2.00 us    other
 ? help  q quit  Enter fold  / search  a source
EOF2
)" filled_lines
whole='- top;|- zeta;|- middle;|- wrap;| >  work;`- alpha;  >  work;  other'

becomes 'Enter folds' Enter '+ top;  other'
becomes '+ unfolds, as it was' + "$whole"
becomes 'Left folds' Left '+ top;  other'
becomes 'Right unfolds' Right "$whole"
goes 'Right again goes in' Right zeta
goes 'Left on a leaf goes out' Left top
becomes 'c folds all under a line' 'c Enter' '- top;|- zeta;|- middle;|+ wrap;`+ alpha;  other'
becomes 'e unfolds all under a line, and no more' 'j j j e' \
	'- top;|- zeta;|- middle;|- wrap;| >  work;`+ alpha;  other'
becomes 'C folds everything' C '+ top;  other'
waits 'and the cursor comes up' top cursor_line
becomes 'E unfolds everything' 'j E' "$whole"
goes 'H follows the heaviest path' 'C g H' '60.0 us .* work'
for out in Escape Z BSpace; do
	becomes 'z zooms in' 'E g j j j z' '- wrap;>  work'
	shows 'and says so' '\| zoomed \|'
	becomes "$out zooms out" "$out" "$whole"
done
becomes '] scrolls sideways' ']' ';;e;;k;;k;'
becomes '[ scrolls back' '[' "$whole"
becomes 'o sorts by weight, and keeps the folds' o \
	'- top;|- wrap;| >  work;|- alpha;| >  work;|- zeta;`- middle;  other'
waits 'and the cursor' wrap cursor_line
becomes 'o again restores the order' o "$whole"

becomes 'x hides a function, and keeps its callees' x \
	'- top;|- zeta;|- middle;|- work;`- alpha;  >  work;  other'
shows 'its self goes to its caller' '74.0 us  97.4%   4.00 us  - top'
press /alpha Enter x
shows 'callees that meet are merged' '^ +4 +65.0 us .* work'
shows 'the title counts what is hidden' '\| 2 hidden \|'
press /wrap Enter
shows 'a search tells of a hidden match' 'Not found: wrap \(X shows'
press '='
shows '= names what is hidden' '^ hidden: alpha'
becomes 'X shows them again' 'q X E' "$whole"

press m
shows 'm switches to calls' '^ +2 +13 +92.9% +2  - top'
shows 'and names the metric' '\| calls 14 \|'
press m
shows 'm comes round to time' '74.0 us  97.4%'

goes '/ opens the way to a match' 'C g /ORK BSpace BSpace BSpace ork Enter' '60.0 us .* work'
becomes 'and only that' '' '- top;|- zeta;|- middle;|- wrap;| >  work;`+ alpha;  other'
goes 'n goes to the next' n '5.00 us .* work'
goes 'and round' n '60.0 us .* work'
shows 'which it says' 'went on from the top'
goes 'N goes back, and round' N '5.00 us .* work'
shows 'which it says too' 'went on from the bottom'
goes 'an empty pattern repeats the last' '/ Enter' '60.0 us .* work'
goes 'a pattern may have wildcards, and Ctrl-U clears it' '/abc C-u m*le Enter' middle
press /Zeta Enter
shows 'a capital makes case matter' 'Not found: Zeta'
press /zeta Escape
shows 'Esc gives up a search' '^ \? help'
waits 'and leaves the cursor' middle cursor_line

becomes '2 is the profile' 2 '  top;+ work;+ wrap;+ alpha;  other;+ zeta;+ middle'
becomes 'which unfolds into callers' 'j e' \
	'  top;- work;|- wrap;| <  top;`- alpha;  <  top;+ wrap;+ alpha;  other;+ zeta;+ middle'
goes "that have the function's figures" '/alpha Enter' '^ +2 +5.00 us +6.6% +5.00 us'
goes 's goes to the slowest call through that caller' s '3.00 us .* work'
shows 'among the single calls' '\[3 Calls\]'
goes 's in the tree' '1 g /work Enter s' '40.0 us .* work'
shows 'says how slow it was' 'The slowest call: 40.0 us'
becomes 'single calls are in order' E "$(cat <<'EOF2'
   27.0 us   1.00 us  - top  <...> cpu0
   1.00 us   1.00 us  |- zeta
   21.0 us   1.00 us  |- wrap
   20.0 us   20.0 us  | >  work
   4.00 us   1.00 us  `- alpha
   3.00 us   3.00 us    >  work
   47.0 us   1.00 us  - top  <...> cpu0
   1.00 us   1.00 us  |- zeta
   1.00 us   1.00 us  |- middle
   41.0 us   1.00 us  |- wrap
   40.0 us   40.0 us  | >  work
   3.00 us   1.00 us  `- alpha
   2.00 us   2.00 us    >  work
   2.00 us   2.00 us    other  <...> cpu0
EOF2
)" outline
goes 'a function is hidden there too' 'k x' '47.0 us   2.00 us  - top'
goes 'and searched for' 'X C g /middle Enter' middle
goes 'o sorts the profile by self' '2 o' '65.0 us  85.5%   65.0 us  \+ work'
press Tab
shows 'Tab goes to the next view' '\[3 Calls\]'
press Tab
shows 'and round' '\[1 Tree\]'
press BTab BTab
shows 'Shift-Tab goes back' '\[2 Profile\]'

for key in '?' h; do
	press "$key"
	shows "$key lists the keys, and all fit on 80x24" '^ q +quit$'
	press q
	shows 'q leaves that list' '\[2 Profile\]'
done
in_tmux resize-window -x 80 -y 10
press '?'
shows 'a short terminal has the help in pages' 'Space shows more'
press Space Space Space
shows 'that Space turns' '^ q +quit$'
press q 1
press C g x x x x x x x
shows 'which leaves a note' 'Nothing to show'
press j e z H s v /top Enter 3 s x 2 X
shows 'and no key minds that' '74.0 us .* top'
press q
shows 'q quits' '^status 0'

graph $(seq -f 'f%g' 100) >list.txt
browse 80x23 list.txt
for keys in 'j k' 'Down Up' 'C-n C-p'; do
	goes "${keys% *} moves down" "${keys% *}" ' f2$'
	goes "${keys#* } moves up" "${keys#* }" ' f1$'
done
for keys in 'Space b' 'f b' 'NPage PPage' 'C-f C-b'; do
	goes "${keys% *} moves a page down" "${keys% *}" ' f21$'
	goes "${keys#* } moves a page up" "${keys#* }" ' f1$'
done
for keys in 'd u' 'C-d C-u'; do
	goes "${keys% *} moves half a page down" "${keys% *}" ' f11$'
	goes "${keys#* } moves half a page up" "${keys#* }" ' f1$'
done
for keys in 'G g' '> <' 'End Home'; do
	goes "${keys% *} goes to the end" "${keys% *}" ' f100$'
	goes "${keys#* } goes to the start" "${keys#* }" ' f1$'
done
press Q
shows 'Q quits' '^status 0'

graph $(yes quick | head -n 2400) quick=9 'loop{' $(yes turn | head -n 1500) turn=7 '}' >many.txt
browse 80x24 many.txt
becomes 'many calls are folded into pages' 3 "$(cat <<'EOF2'
   1.00 ms            + calls 1 to 1000
   1.00 ms            + calls 1001 to 2000
   1.92 ms            + calls 2001 to 2402
EOF2
)" outline
goes 'the slowest is found in its page' '1 g s' '9.00 us .* quick'
goes 'also among the callees of one call' '1 /turn Enter s' '7.00 us .* turn'
goes 'and so is a name' 'C g /loop Enter' '1.51 ms .* loop'

browse 80x400 --max-frames 1000 many.txt
shows 'what has no room is counted' 'Single calls: [0-9]+ of 2402 are left out or cut short'
nr_missing=$(sed -En 's/.*Single calls: ([0-9]+) .*/\1/p' seen)
shows 'but not missing from the tree' '^ +2401 +2.41 ms .* quick'
goes 'a late slowest call is kept' s '9.00 us .* quick'
is 'the calls that are whole make up the rest' "$(outline | grep -c quick)" $((2402 - nr_missing))
shows 'one that is cut short is marked, and has no self' '1.51 ms {12}\+ loop .*later callees left out'
press 1 /turn Enter s
shows 'or else it is said that the slowest is missing' 'one of 7.00 us was left out'
done_testing
