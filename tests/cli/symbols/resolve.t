#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What sites and functions resolve to.
# shellcheck source=tests/support/symbols.sh
. "$(dirname "$0")/../../support/symbols.sh"

# answers NAME QUESTIONS WANT [OPTION...]
answers() {
	is "$1" "$(ask "$2" -k "$FIXTURE/vmlinux" "${@:4}" | paste -sd,)" "$3"
}

lock=$(site vfs_read _raw_spin_lock)
answers "a chain is outermost first" "site $lock" "vfs_read file_accessed spin_lock raw_spin_lock"
answers "each frame has the line of its call, relative to the tree" "site $lock" \
	"vfs_read@$(line fs/read_write.c 'file_accessed(file);') \
file_accessed@fs/read_write.c:$(($(line fs/read_write.c 'spin_lock(&file->time' | cut -d: -f2) - 1)) \
spin_lock@$(line include/linux/kernel.h '	raw_spin_lock(lock)') \
raw_spin_lock@$(line include/linux/kernel.h '_raw_spin_lock(lock)')" --sources
answers "two copies of one function are not the same" \
	"same $lock $(site vfs_read _raw_spin_lock 2)" no
answers "two calls in one copy share it" \
	"same $(site sys_read fdget) $(site sys_read vfs_read)" yes
answers "a .cold part is its function" "site $(site 'vfs_read[.cold]*' printk)" \
	"vfs_read rw_verify_area"
answers "a part that was inlined back is not inlined into itself" \
	"site $(site drop_pages capable)" "drop_pages wake_page"
answers "a part that stays apart keeps its suffix" \
	"site $(site put_page.part.0 _raw_spin_unlock)
func put_page.part.0" "put_page.part.0 spin_unlock,put_page.part.0=put_page"
answers "a function knows where it is defined" "func fdget" \
	"fdget=fdget@$(line fs/read_write.c '*fdget(')" --sources
answers "aliases are one function, named as the kernel would" "func __x64_sys_getpid
may_be sys_getpid __x64_sys_getpid
may_be sys_getpid sys_read" "sys_getpid=sys_getpid,yes,no"
answers "a module resolves against its own file, in each section" \
	"site $(site demo_read _raw_spin_lock)
site $(site init_module fd_install)
func demo_read:demo
func demo_read" \
	"demo_read demo_lock spin_lock raw_spin_lock,init_module demo_register,demo_read=demo_read:demo,unknown"
answers "an offset past the function is unknown" "site vfs_read+0x5000" unknown
answers "an address that follows no call is not given to the function before" \
	"site vfs_read+0x0" unknown
answers "generated code is named, and is no sign of another build" \
	"site bpf_prog_0123456789abcdef_hook+0x10/0x40
site bpf_trampoline_6442+0x10/0x1000
site ftrace_trampoline+0x10/0x1000:__builtin__ftrace
site return_to_handler+0x0/0x1" \
	"generated bpf_prog_0123456789abcdef_hook,generated bpf_trampoline_6442,generated ftrace_trampoline,generated return_to_handler"

# Static functions of one name and size.
prepare=$(site show _raw_spin_lock) fill=$(site show fill) copy=$(site fill copy_to_user)
answers "namesakes with different chains are ambiguous" "site $prepare
site $copy copy_to_user
func show" ambiguous,ambiguous,unknown
answers "the callee tells namesakes apart" "site $prepare _raw_spin_lock
site $prepare _raw_spin_unlock" "show pipe_prepare,show proc_prepare"
answers "equal lines in two files do not make namesakes one function" "site $fill fill" ambiguous
answers "an indirect call tells nothing" "func show<$(site vfs_read show)" unknown
stext=$(address _stext)
answers "the call tells which namesake it enters" "func fill<$fill$(raw "$fill" 1)
func fill<$fill$(raw "$fill" 2)" \
	"fill=fill@$(line fs/pipe.c 'long fill'),fill=fill@$(line fs/proc.c 'long fill')" \
	--sources --stext "$stext"
answers "the parent tells which namesake a site is in" "site $copy - fill@$(address fill 2)" \
	"fill proc_copy" --stext "$stext"

# Addresses without names.
chain="vfs_read file_accessed spin_lock raw_spin_lock"
answers "_stext gives the KASLR offset" "site $(raw "$lock")
func $(address vfs_read)@$(printf %x $(($(address vfs_read) + 4)))" "$chain,vfs_read=vfs_read" --stext "$stext"
answers "so does an anchor" "site $(raw "$lock")" "$chain" --anchor "fput $(address fput)"
answers "so does a site with both name and address" "site $lock$(raw "$lock")
site $(raw "$copy" 2)" "$chain,fill proc_copy"
answers "without the offset, nothing is guessed" "site $(raw "$lock")" unknown
has "and that is said" err "does not say where the kernel was loaded"
text=$(awk '/\[demo\]/ { print "0x" $1; exit }' "$FIXTURE/kallsyms")
both="site $(raw "$(site demo_transfer copy_to_user)")
site $(raw "$(site init_module fd_install)")"
answers "a module's sections place its addresses" "$both" "demo_transfer,init_module demo_register" \
	--stext "$stext" --loaded "demo,,0,.text=$text,.init.text=$(address init_module)"
answers "its base address places the first section only" "$both" "demo_transfer,unknown" \
	--stext "$stext" --loaded "demo,,$text"

answers "results and parameters are typed" "signature vfs_read
signature fput
signature capable
signature path_openat
signature fdget" "s64 file:ptr64 count:s64,void file:ptr64,bool8 capability:s32,s32 name:ptr64,ptr64 fd:s32"
answers "a structure takes two registers" "signature range_length" \
	"s64 flags:s32 range:other128 range:other128 shift:u8"
answers "a clone's registers are unknown" "signature lookup_name.isra.0
signature put_page.part.0" "?,void"

details() {
	ask "details $2" -k "$FIXTURE/$1/vmlinux" | cut -d'|' -f"$3"
}
is "details list each inlined function once" "$(details . vfs_read 5 | tr ' ' '\n' | sort | xargs)" \
	"file_accessed new_sync_read raw_spin_lock rw_verify_area spin_lock spin_unlock"
is "the size takes in the .cold part" "$(details . vfs_read 1)" \
	"$(($(nm -S "$FIXTURE/vmlinux" | awk '$4 ~ /^vfs_read(.cold)?$/ { printf "0x%s+", $2 }')0))"
ok "the producer has the flags" grep -q 'GNU C.* -O2' <(details . vfs_read 4)
if ! built_with capstone; then
	skip "instruction hashes" "built without capstone"
else
	is "a function that only moved keeps its hash" "$(details other sys_read 3)" "$(details . sys_read 3)"
	ok "one that changed does not" test "$(details other fdget 3)" != "$(details . fdget 3)"
fi

holders() {
	ask "inlined $1" -k "$FIXTURE/vmlinux" --loaded demo --loaded absent | xargs -n1 | sort | xargs
}
is "an inlined function is listed once for each host" "$(holders raw_spin_lock)" \
	"$(printf 'raw_spin_lock<%s\n' demo_read drop_pages fput put_page.part.0 vfs_read | xargs)"
is "a pattern finds the same" "$(holders 'raw_spin_loc[k]')" "$(holders raw_spin_lock)"
is "so does a name that is the tail of another" "$(holders spin_lock)" "$(holders '[s]pin_lock')"
is "a pattern can name a module" "$(holders 'demo_*:mod:demo')" \
	"demo_lock<demo_read demo_register<init_module"
is "modules without debug info are passed over in silence" "$(holders fdget; cat err)" ""
opened() {
	ask "inlined $1" -k "$FIXTURE/vmlinux" --loaded demo -v >/dev/null
	grep -c 'using it for demo' err
}
is "a module is opened only if it holds the name" \
	"$(opened file_accessed) $(opened '*_accesse[d]') $(opened demo_lock) $(opened 'd*o_lock')" "0 0 1 1"
is "or if its strings cannot tell" "$(opened 'd*')" 1
objcopy --compress-debug-sections=zlib "$FIXTURE/demo.ko" packed.ko
is "compressed strings are searched too" "$(ask "inlined demo_lock" --modules packed.ko --loaded demo | xargs)" \
	"demo_lock<demo_read"

done_testing
