// SPDX-License-Identifier: GPL-2.0-only
#include "format/ringbuf/event_filter.h"

#include <errno.h>
#include <string.h>

#include "support/tap.h"
#include "util/log.h"

static const struct format_file format = {
	"sched", "sched_waking",
	"format:\n"
	"\tfield:char comm[8];\toffset:8;\tsize:8;\tsigned:0;\n"
	"\tfield:int prio;\toffset:16;\tsize:4;\tsigned:1;\n"
	"\tfield:unsigned char flags;\toffset:20;\tsize:1;\tsigned:0;\n"
};
static const uint8_t bytes[] = "(common)kworker\0\xff\xff\xff\xff\x81";

/* Returns whether the record passes, or a negative errno. */
static int judge(const char *text)
{
	const struct raw_record record = { bytes, sizeof(bytes) };
	struct arena arena __cleanup(arena_clear) = {};
	const struct event_filter *filter;
	int err = event_filter_parse(text, &format, &arena, &filter);

	return err ? err : event_filter_passes(filter, &record, 3, "cat");
}

int main(void)
{
	static const struct {
		const char *text;
		int want;
	} cases[] = {
		{ "prio < 0", true },
		{ "prio == 0xffffffff", true },
		{ "flags > 127 && flags & 1", true },
		{ "flags == -127", true },
		{ "flags & 2", false },
		{ "comm == \"kworker\"", true },
		{ "COMM == 'cat' && CPU == 3", true },
		{ "comm ~ \"kw*\"", true },
		{ "comm ~ \"!kw*\"", false },
		{ "prio < 0 || prio > 0 && flags == 0", true },
		{ "(prio < 0 || prio > 0) && flags == 0", false },
		{ "!(prio != -1) ", true },
		{ "pid == 1", -EINVAL },
		{ "comm > \"a\"", -EINVAL },
		{ "prio ~ 1", -EINVAL },
		{ "(prio == 1", -EINVAL },
		{ "prio == 1 flags", -EINVAL },
		{ "", -EINVAL },
	};
	static char deep[1 << 16];

	log_set_level(LOG_SILENT);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		ok(judge(cases[i].text) == cases[i].want, "'%s' gives %d", cases[i].text,
		   cases[i].want);
	memset(deep, '(', sizeof(deep) - 1);
	is_int(judge(deep), -E2BIG, "a filter that is too long is refused");
	return done_testing();
}
