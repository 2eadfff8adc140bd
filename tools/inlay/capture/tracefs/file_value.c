// SPDX-License-Identifier: GPL-2.0-only
#include "capture/tracefs/file_value.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "trace/pattern.h"
#include "util/io/writer.h"
#include "util/text/prefix.h"

static void put_until(struct writer *out, const char *text, const char *ends)
{
	writer_bytes(out, text, strcspn(text, ends));
}

/* Probes, as in "schedule:traceoff:unlimited", outlive a rewrite of the list. */
static bool is_list_item(const char *line)
{
	if (!*line || *line == '#' || !strcmp(line, "no pid"))
		return false;
	return !strchr(line, ':') || strstr(line, MODULE_COMMAND);
}

/* "name [module]", a wait for a module, or the address of a function that is gone. */
static bool is_of_module(const char *line)
{
	return strstr(line, " [") || strstr(line, MODULE_COMMAND) || starts_with(line, "0x");
}

static void put_list(struct writer *out, char *text, bool steady)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		if (!is_list_item(line) || (steady && is_of_module(line)))
			continue;
		if (out->len)
			writer_char(out, '\n');
		put_until(out, line, " "); /* "name [module]" */
	}
}

static void put_events(struct writer *out, char *text, bool steady)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		if (*line && !(steady && !strcmp(line, BPF_PRINTK_EVENT)))
			writer_printf(out, "%s%s", out->len ? "\n" : "", line);
	}
}

static void put_value(struct writer *out, const char *file, char *text, bool steady)
{
	static const char expanded[] = "(expanded: ";

	if (!strcmp(file, "trace_clock") && strchr(text, '['))
		put_until(out, strchr(text, '[') + 1, "]");
	else if (!strcmp(file, "buffer_size_kb") && strstr(text, expanded))
		put_until(out, strstr(text, expanded) + strlen(expanded), ")");
	else if (!strcmp(file, "buffer_size_kb") && !strcmp(text, "0\n"))
		writer_char(out, '1'); /* a CPU that was never online: any size gives it 0 again */
	else if (!strcmp(file, "filter") && !strcmp(text, "none\n"))
		writer_char(out, '0');
	else if (!strcmp(file, "set_event"))
		put_events(out, text, steady);
	else if (starts_with(file, "set_"))
		put_list(out, text, steady);
	else
		put_until(out, text, "\n");
}

static int read_value(struct tracing *tracing, const char *path, bool steady, char **ret)
{
	struct writer value __cleanup(writer_clear) = {};
	char *text __cleanup(memory_release) = NULL;
	int err = tracing_read(tracing, path, &text);

	if (err)
		return err;
	put_value(&value, basename(path), text, steady);
	if (!writer_string(&value))
		return -ENOMEM;
	*ret = take(value.data);
	return 0;
}

int file_value_read(struct tracing *tracing, const char *path, char **ret)
{
	int err = read_value(tracing, path, false, ret);

	return err ? tracing_fail(tracing, "read", path, err) : 0;
}

char *file_value_steady(struct tracing *tracing, const char *path)
{
	char *value = NULL;

	tracing_note(tracing, path, read_value(tracing, path, true, &value));
	return value;
}

bool file_value_lists_tasks(const char *path)
{
	return !fnmatch("*_pid", path, 0);
}

bool file_value_is(struct tracing *tracing, const char *path, const char *value)
{
	char *current __cleanup(memory_release) = NULL;

	/* A list whose tasks have all ended reads as empty, and yet lets no task through. */
	if (!*value && file_value_lists_tasks(path))
		return false;
	tracing_note(tracing, path, read_value(tracing, path, false, &current));
	return current && !strcmp(current, value);
}

int file_value_verify(struct tracing *tracing, const char *path, const char *value)
{
	const char *file = basename(path);
	char *current __cleanup(memory_release) = NULL;
	int err;

	/* The kernel rounds sizes, and a list may come back with more items or fewer. */
	if (!strcmp(file, "buffer_size_kb") || (*value && starts_with(file, "set_")))
		return 0;
	err = read_value(tracing, path, true, &current);
	if (err)
		return err;
	return strcmp(current, value) ? -EIO : 0;
}
