// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/values.h"

#include "support/tap.h"

static const uint64_t registers[] = { 0x10, 0x20, 0xdead00000030, 0x40, 0x50, 0x60 };

static void check_arguments(const struct parameter *parameters, unsigned int count,
			    unsigned int nr_recorded, const char *want, const char *name)
{
	struct signature signature = { { VALUE_VOID }, parameters, count };
	struct writer out __cleanup(writer_clear) = {};

	value_print_arguments(&out, &signature, registers, nr_recorded);
	is_str(writer_string(&out), want, name);
}

static void check_result(struct value_type type, const char *want, const char *name)
{
	struct writer out __cleanup(writer_clear) = {};

	value_print_result(&out, type, -22);
	is_str(writer_string(&out), want, name);
}

int main(void)
{
	const struct parameter none = { "", { VALUE_VOID } },
			       last = { "last", { VALUE_SIGNED, 4 } };
	const struct parameter pair = { "pair", { VALUE_OTHER, 12 } };
	const struct parameter large = { "large", { VALUE_OTHER, 24 } };

	check_arguments((struct parameter[]){ none, pair, pair, last }, 4, 6,
			"pair={0x20, 0x30}, last=64",
			"two registers are one value, cut to its size");
	check_arguments((struct parameter[]){ last, pair, pair }, 3, 2, "last=16, pair={0x20, ?}",
			"a half that was not recorded is not made up");
	check_arguments((struct parameter[]){ large, last }, 2, 6, "&large=0x10, last=32",
			"an address is not shown as the value");
	check_result((struct value_type){ VALUE_SIGNED, 16 }, "{0xffffffffffffffea, ?}",
		     "half of a result is no errno");
	check_result(large.type, "?", "a result in memory is not in the register");
	return done_testing();
}
