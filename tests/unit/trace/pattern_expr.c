// SPDX-License-Identifier: GPL-2.0-only
#include "trace/pattern_expr.h"

#include "support/tap.h"
#include "util/compiler.h"

int main(void)
{
	static const struct {
		const char *expr;
		bool matches;
	} cases[] = {
		{ "a*|vfs_*", true },	   { "a*|b*", false },	      { " vfs_* & *read ", true },
		{ "vfs_*&!*read", false }, { "!!vfs_read", true },    { "vfs_*|a&b", true },
		{ "(vfs_*|a)&b", false },  { "!(a|b)", true },	      { "[!a]fs_read", true },
		{ "a|:mod:ext2", true },   { "vfs_read\\|a", false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		ok(pattern_expr_is_valid(cases[i].expr) &&
			   pattern_expr_matches(cases[i].expr, "vfs_read", "ext2") ==
				   cases[i].matches,
		   "'%s' %s vfs_read", cases[i].expr, cases[i].matches ? "takes" : "leaves");
	return done_testing();
}
