// SPDX-License-Identifier: GPL-2.0-only
#include "format/kallsyms.h"

#include <string.h>

#include "support/tap.h"

static struct kallsyms names;

static void add(uint64_t since_ns, const char *text)
{
	must(kallsyms_add(&names, SYMBOLS_EXACT, since_ns, text, strlen(text), NULL) ? NULL :
										       &names);
}

static const char *hook_of(uint64_t addr)
{
	const struct site_ref *site = must((void *)kallsyms_site(&names, addr));

	return site->hook ? site->hook->name : NULL;
}

int main(void)
{
	add(0,
	    "00001000 core\n00010000 old_a [old]\n00010200 old_b [old]\n00020000 kept_a [kept]\n");
	add(100, "00010100 new_a [new]\n");

	is_str(hook_of(0x1010), NULL, "an address in vmlinux needs no patch site");
	is_str(hook_of(0x10210), "old_b", "one in a module gets the nearest below it");
	kallsyms_set_time(&names, 100);
	is_str(hook_of(0x10210), "new_a", "a later module takes the page over");
	is_str(hook_of(0x10010), NULL, "also the part before its first patch site");
	is_str(hook_of(0x20010), "kept_a", "and leaves other modules alone");
	kallsyms_clear(&names);
	return done_testing();
}
