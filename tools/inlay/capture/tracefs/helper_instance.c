// SPDX-License-Identifier: GPL-2.0-only
#include "capture/tracefs/helper_instance.h"

#include <fcntl.h>
#include <inttypes.h>

#include "capture/tracefs/configure.h"
#include "capture/tracefs/file_value.h"
#include "util/clock.h"
#include "util/log.h"

#define READ_SIZE 4096

static struct tracing_path side_file(const struct side *side, const char *file)
{
	return tracing_path("%s/%s", side->path.text, file);
}

/* A new instance has the options of the top level, whatever those are. */
static int set_options(struct side *side)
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
	int err = 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(options); i++) {
		struct tracing_path path = side_file(side, options[i][0]);

		if (tracing_has(side->tracing, path.text) &&
		    !setting_is(side->tracing, path.text, options[i][1]))
			err = journal_write(side->journal, path.text, options[i][1]);
	}
	return err;
}

int side_open(struct side *side, const struct tracing *tracing, struct journal *journal)
{
	int err;

	side->tracing = tracing;
	side->journal = journal;
	side->path = tracing_path("instances/inlay-%d", getpid());
	err = journal_make_instance(journal, side->path.text);
	if (err || journal_is_dry(journal))
		return err;
	err = set_options(side);
	if (err)
		return err;

	side->fd = tracing_open_file(tracing, side_file(side, "trace_pipe").text,
				     O_RDONLY | O_NONBLOCK);
	if (side->fd < 0)
		return log_fail(side->fd, "cannot open %s: %s", side_file(side, "trace_pipe").text,
				strerror(-side->fd));
	return 0;
}

void side_clear(struct side *side)
{
	fd_release(&side->fd);
	side->fd = -1;
	writer_clear(&side->unread);
}

static bool next_line(struct side *side, struct tracing_path *line)
{
	struct writer *unread = &side->unread;
	const char *end;

	while (!unread->len || !(end = memchr(unread->data, '\n', unread->len))) {
		char *room = writer_reserve(unread, READ_SIZE);
		ssize_t got = room ? read(side->fd, room, READ_SIZE) : 0;

		if (got <= 0)
			return false;
		unread->len += got;
	}
	*line = tracing_path("%.*s", (int)(end - unread->data), unread->data);
	unread->len -= end + 1 - unread->data;
	memmove(unread->data, end + 1, unread->len);
	return true;
}

/* The word that ends at @end. */
static char *word_before(const char *line, char *end)
{
	while (end > line && end[-1] != ' ')
		end--;
	return end;
}

/* A marker is shown as "TASK [CPU] FLAGS TIME: SYMBOL+0xOFFSET/0xSIZE <ADDRESS>: TEXT". */
void side_find_anchor(struct side *side, struct writer *out)
{
	struct tracing_path line;

	tracing_append(side->tracing, side_file(side, "trace_marker").text, "anchor");
	while (next_line(side, &line)) {
		char *offset = strstr(line.text, "+0x");
		const char *address = offset ? strstr(offset, " <") : NULL, *symbol;

		if (!address || !strstr(address, ">: anchor") || out->len)
			continue;
		symbol = word_before(line.text, offset);
		writer_printf(out, "%.*s 0x%llx", (int)(offset - symbol), symbol,
			      strtoull(address + 2, NULL, 16) - strtoull(offset + 1, NULL, 16));
	}
}

int side_watch_modules(struct side *side)
{
	static const char file[] = "events/module/module_load/enable";
	int err;

	/*
	 * No sooner: in Linux 6.1, to resize any instance marks a top level that was never used as
	 * expanded, and so leaves it with two pages for good.
	 */
	err = journal_write(side->journal, side_file(side, "buffer_size_kb").text, IDLE_BUFFER_KB);
	if (err)
		return err;
	if (!tracing_has(side->tracing, file))
		return 0;
	return journal_write(side->journal, side_file(side, file).text, "1");
}

/* "TASK [CPU] FLAGS SECONDS.MICROSECONDS: module_load: NAME TAINTS" */
bool side_next_load(struct side *side, struct module_load *ret)
{
	static const char event[] = ": module_load: ";
	struct tracing_path line;

	while (next_line(side, &line)) {
		char *name = strstr(line.text, event), *fraction;

		if (!name)
			continue;
		ret->time = strtoull(word_before(line.text, name), &fraction, 10) * NSEC_PER_SEC;
		ret->time += strtoull(fraction + 1, NULL, 10) * NSEC_PER_USEC;
		name += strlen(event);
		snprintf(ret->name, sizeof(ret->name), "%.*s", (int)strcspn(name, " "), name);
		return true;
	}
	return false;
}
