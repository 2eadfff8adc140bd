// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/pages.h"

#include <event-parse.h>
#include <kbuffer.h>

#include "format/ringbuf/subbuf.h"
#include "util/log.h"

struct page_format {
	struct tep_handle *tep;
	size_t long_size;
	int entry_id, retaddr_entry_id, exit_id;
	struct tep_format_field *type, *calltime, *rettime;
};

struct page_cursor {
	const struct page_format *format;
	struct kbuffer *kbuffer;
	bool started;
};

static struct tep_event *load_event(struct page_format *format, struct tracing *tracing,
				    const char *name)
{
	char *text __cleanup(memory_release) =
		tracing_text(tracing, tracing_path("events/ftrace/%s/format", name).text);

	if (!text)
		return NULL;
	tep_parse_event(format->tep, text, strlen(text), "ftrace");
	return tep_find_event_by_name(format->tep, "ftrace", name);
}

static bool load_formats(struct page_format *format, struct tracing *tracing)
{
	char *header __cleanup(memory_release) = tracing_text(tracing, "events/header_page");
	struct tep_event *entry, *retaddr_entry, *exit;

	if (!header || tep_parse_header_page(format->tep, header, strlen(header), sizeof(long)))
		return false;
	format->long_size = tep_get_header_page_size(format->tep);

	entry = load_event(format, tracing, "funcgraph_entry");
	retaddr_entry = load_event(format, tracing, "fgraph_retaddr_entry");
	exit = load_event(format, tracing, "funcgraph_exit");
	if (!entry || !exit)
		return false;
	format->entry_id = entry->id;
	format->retaddr_entry_id = retaddr_entry ? retaddr_entry->id : entry->id;
	format->exit_id = exit->id;
	format->type = tep_find_common_field(exit, "common_type");
	format->calltime = tep_find_field(exit, "calltime");
	format->rettime = tep_find_field(exit, "rettime");
	return format->type && format->calltime && format->rettime;
}

int page_format_load(struct tracing *tracing, struct page_format **ret)
{
	struct page_format *format __cleanup(page_format_release) = calloc(1, sizeof(*format));
	bool understood;
	int err;

	if (!format)
		return -ENOMEM;
	format->tep = tep_alloc();
	if (!format->tep)
		return -ENOMEM;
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
	tep_free(format->tep);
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

uint64_t page_time(const void *page)
{
	return load64(page, HOST_BIG_ENDIAN);
}

void page_make_gap(const struct page_format *format, void *page)
{
	char *length = (char *)page + COMMIT_OFFSET;

	memset(length, 0, getpagesize() - COMMIT_OFFSET);
	store_uint(length, COMMIT_MISSED_EVENTS | COMMIT_MISSED_STORED, format->long_size,
		   HOST_BIG_ENDIAN);
}

int page_cursor_new(const struct page_format *format, struct page_cursor **ret)
{
	struct page_cursor *cursor __cleanup(memory_release) = calloc(1, sizeof(*cursor));

	if (!cursor)
		return -ENOMEM;
	cursor->format = format;
	cursor->kbuffer = kbuffer_alloc(format->long_size == 8 ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
					HOST_BIG_ENDIAN ? KBUFFER_ENDIAN_BIG :
							  KBUFFER_ENDIAN_LITTLE);
	if (!cursor->kbuffer)
		return -ENOMEM;
	*ret = take(cursor);
	return 0;
}

void page_cursor_free(struct page_cursor *cursor)
{
	kbuffer_free(cursor->kbuffer);
	free(cursor);
}

bool page_cursor_load(struct page_cursor *cursor, void *page)
{
	cursor->started = false;
	kbuffer_load_subbuffer(cursor->kbuffer, page);
	/* kbuffer tells this only while it stands at offset 0, which a time stamp may take. */
	return load_uint((char *)page + COMMIT_OFFSET, cursor->format->long_size, HOST_BIG_ENDIAN) &
	       COMMIT_MISSED_EVENTS;
}

static uint64_t read_field(const struct tep_format_field *field, const char *data)
{
	return load_uint(data + field->offset, field->size, HOST_BIG_ENDIAN);
}

bool page_cursor_next(struct page_cursor *cursor, struct page_record *ret)
{
	const struct page_format *format = cursor->format;
	unsigned long long time;
	const char *data = cursor->started ? kbuffer_next_event(cursor->kbuffer, &time) :
					     kbuffer_read_event(cursor->kbuffer, &time);
	int id;

	cursor->started = true;
	if (!data)
		return false;
	id = read_field(format->type, data);
	*ret = (struct page_record){ PAGE_RECORD_OTHER, time };
	if (id == format->entry_id || id == format->retaddr_entry_id) {
		ret->kind = PAGE_RECORD_ENTRY;
	} else if (id == format->exit_id) {
		ret->kind = PAGE_RECORD_EXIT;
		ret->duration = read_field(format->rettime, data) -
				read_field(format->calltime, data);
	}
	return true;
}

bool page_trim(struct page_cursor *cursor, void *page, uint64_t time, uint64_t *nr_removed)
{
	size_t cut = 0, len;
	struct page_record record;
	uint64_t cut_time = 0;
	char *data;

	if (page_time(page) >= time || page_cursor_load(cursor, page))
		return true;
	for (;;) {
		if (!page_cursor_next(cursor, &record))
			return false;
		if (record.time >= time)
			break;
		cut = kbuffer_curr_index(cursor->kbuffer) + kbuffer_curr_size(cursor->kbuffer);
		cut_time = record.time;
		++*nr_removed;
	}
	if (!cut)
		return true;

	/* Each record's time counts from the one before, and the first one's from the page's. */
	data = (char *)page + kbuffer_start_of_data(cursor->kbuffer);
	len = kbuffer_subbuffer_size(cursor->kbuffer) - cut;
	memmove(data, data + cut, len);
	memset(data + len, 0, cut);
	store_uint(page, cut_time, sizeof(cut_time), HOST_BIG_ENDIAN);
	store_uint((char *)page + COMMIT_OFFSET, len, cursor->format->long_size, HOST_BIG_ENDIAN);
	return true;
}
