// SPDX-License-Identifier: GPL-2.0-only
#include "util/containers/memo.h"

#include "support/tap.h"

static void add(struct memo *memo, const char *key, int value)
{
	*(int *)memo_add(memo, key, strlen(key), sizeof(value)) = value;
}

static int get(const struct memo *memo, const char *key)
{
	const int *value = memo_get(memo, key, strlen(key), sizeof(*value));

	return value ? *value : -1;
}

int main(void)
{
	struct memo memo = { .limit = 2 };

	add(&memo, "", 1);
	add(&memo, "vfs_read();", 2);
	ok(get(&memo, "") == 1 && get(&memo, "vfs_read();") == 2, "a memo finds its keys");
	ok(get(&memo, "vfs_read()") == -1, "and not a part of one");
	add(&memo, "}", 3);
	ok(get(&memo, "") == -1 && get(&memo, "}") == 3, "at its limit it starts afresh");
	memo_clear(&memo);
	return done_testing();
}
