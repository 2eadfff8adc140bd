// SPDX-License-Identifier: GPL-2.0-only
#include "util/containers/heap.h"

#include "support/tap.h"

#define COUNT 101

static bool is_less(const void *a, const void *b)
{
	return *(const int *)a < *(const int *)b;
}

int main(void)
{
	static const struct heap_type type = { sizeof(int), is_less };
	int items[COUNT], nr_in_order = 0;
	size_t count = 0;

	/* COUNT is prime, so these are all numbers below it, shuffled. */
	for (int i = 0; i < COUNT; i++)
		heap_add(&type, items, count++, &(int){ (i + 50) * 37 % COUNT });
	for (int want = 0; count; want++) {
		int last = items[--count];

		nr_in_order += items[0] == want;
		heap_replace_first(&type, items, count, &last);
	}
	ok(nr_in_order == COUNT, "items leave a heap in order");
	return done_testing();
}
