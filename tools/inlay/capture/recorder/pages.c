// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/pages.h"

#include "util/log.h"

static bool load_event(struct page_format *format, struct tracing *tracing, const char *system,
		       const char *name)
{
	char *text __cleanup(memory_release) =
		tracing_text(tracing, tracing_path("events/%s/%s/format", system, name).text);

	return text && !record_formats_add(&format->records, system, text, strlen(text));
}

static bool load_formats(struct page_format *format, struct tracing *tracing)
{
	char *header __cleanup(memory_release) = tracing_text(tracing, "events/header_page");
	const struct field *exit = format->records.layouts[RECORD_EXIT].fields;

	if (!header || !record_parse_header_page(header, &format->layout))
		return false;
	/* Only some kernels have these. */
	load_event(format, tracing, "sched", "sched_waking");
	load_event(format, tracing, "ftrace", "fgraph_retaddr_entry");
	return load_event(format, tracing, "ftrace", "funcgraph_entry") &&
	       load_event(format, tracing, "ftrace", "funcgraph_exit") &&
	       exit[FIELD_CALLTIME].offset && exit[FIELD_RETTIME].offset;
}

int page_format_load(struct tracing *tracing, struct page_format **ret)
{
	struct page_format *format __cleanup(page_format_release) = calloc(1, sizeof(*format));
	bool understood;
	int err;

	if (!format)
		return -ENOMEM;
	format->layout = (struct subbuf_layout){ getpagesize(), .big_endian = HOST_BIG_ENDIAN };
	understood = load_formats(format, tracing);
	err = tracing_check(tracing);
	if (err)
		return err;
	if (!understood)
		return log_fail(-ENOTSUP,
				"cannot understand the formats in %s/events/ftrace\n"
				"this kernel needs a newer inlay",
				tracing_directory(tracing));
	*ret = take(format);
	return 0;
}

void page_format_free(struct page_format *format)
{
	record_formats_clear(&format->records);
	free(format);
}

int page_read(int fd, void *page)
{
	ssize_t got;

	do
		got = read(fd, page, getpagesize());
	while (got < 0 && errno == EINTR);

	if (got < 0)
		return errno == EAGAIN ? 0 : -errno;
	if (got && got != getpagesize())
		return -EBADMSG;
	return got > 0;
}
