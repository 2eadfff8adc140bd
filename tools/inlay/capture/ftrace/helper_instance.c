// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/helper_instance.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include "util/clock.h"

static struct tracing_path helper_file(const struct helper_instance *helper, const char *file)
{
	return tracing_path("%s/%s", helper->path.text, file);
}

/* A new instance has the options of the top level, whatever those are. */
static void set_options(struct helper_instance *helper)
{
	static const char *const options[][2] = {
		{ "trace_clock", TRACE_CLOCK },
		{ "options/bin", "0" },
		{ "options/hex", "0" },
		{ "options/block", "0" },
		{ "options/raw", "0" },
		{ "options/fields", "0" },
		{ "options/latency-format", "0" },
		{ "options/context-info", "1" },
		{ "options/markers", "1" },
		{ "options/printk-msg-only", "0" },
		{ "options/sym-addr", "1" },
		{ "options/sym-offset", "1" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		struct tracing_path path = helper_file(helper, options[i][0]);

		if (tracing_has(helper->tracing, path.text) &&
		    !file_value_is(helper->tracing, path.text, options[i][1]))
			journal_write(helper->journal, path.text, options[i][1]);
	}
}

void helper_open(struct helper_instance *helper, const struct ftrace *ftrace)
{
	struct tracing_path pipe;

	helper->tracing = ftrace->tracing;
	helper->journal = ftrace->journal;
	helper->path = tracing_path("instances/inlay-%d", getpid());
	journal_make_instance(helper->journal, helper->path.text);
	set_options(helper);
	if (journal_error(helper->journal) || journal_is_dry(helper->journal))
		return;

	pipe = helper_file(helper, "trace_pipe");
	helper->pipe = fopen(tracing_full_path(helper->tracing, pipe.text).text, "re");
	if (!helper->pipe || fcntl(fileno(helper->pipe), F_SETFL, O_NONBLOCK))
		journal_fail(helper->journal,
			     tracing_fail(helper->tracing, "open", pipe.text, -errno));
}

/* The kernel hands out whole lines. */
static bool next_line(struct helper_instance *helper, struct tracing_path *line)
{
	clearerr(helper->pipe);
	return fgets(line->text, sizeof(line->text), helper->pipe);
}

/* The word that ends at @end. */
static char *word_before(const char *line, char *end)
{
	while (end > line && end[-1] != ' ')
		end--;
	return end;
}

/* A marker is shown as "TASK [CPU] FLAGS TIME: SYMBOL+0xOFFSET/0xSIZE <ADDRESS>: TEXT". */
void helper_find_anchor(struct helper_instance *helper, struct writer *out)
{
	struct tracing_path line;

	tracing_append(helper->tracing, helper_file(helper, "trace_marker").text, "anchor");
	while (next_line(helper, &line)) {
		char *offset = strstr(line.text, "+0x");
		const char *address = offset ? strstr(offset, " <") : NULL, *symbol;

		if (!address || !strstr(address, ">: anchor") || out->len)
			continue;
		symbol = word_before(line.text, offset);
		writer_printf(out, "%.*s 0x%llx", (int)(offset - symbol), symbol,
			      strtoull(address + 2, NULL, 16) - strtoull(offset + 1, NULL, 16));
	}
}

void helper_watch_modules(struct helper_instance *helper)
{
	static const char file[] = "events/module/module_load/enable";

	/*
	 * No sooner: in Linux 6.1, to resize any instance marks a top level that was never used as
	 * expanded, and so leaves it with two pages for good.
	 */
	journal_write(helper->journal, helper_file(helper, "buffer_size_kb").text, IDLE_BUFFER_KB);
	if (tracing_has(helper->tracing, file))
		journal_write(helper->journal, helper_file(helper, file).text, "1");
}

/* "TASK [CPU] FLAGS SECONDS.MICROSECONDS: module_load: NAME TAINTS" */
bool helper_next_load(struct helper_instance *helper, struct module_load *ret)
{
	static const char event[] = ": module_load: ";
	struct tracing_path line;

	while (next_line(helper, &line)) {
		char *name = strstr(line.text, event), *fraction;

		if (!name)
			continue;
		ret->time = strtoull(word_before(line.text, name), &fraction, 10) * NSEC_PER_SEC;
		ret->time += strtoull(fraction + 1, NULL, 10) * NSEC_PER_USEC;
		name += strlen(event);
		snprintf(ret->name, sizeof(ret->name), "%.*s", (int)strcspn(name, " \n"), name);
		return true;
	}
	return false;
}
