// SPDX-License-Identifier: GPL-2.0-only
#include "support/events.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "format/dat/writer.h"
#include "util/io/writer.h"

int memory_fd(void)
{
	int fd = memfd_create("recording", MFD_CLOEXEC);

	if (fd < 0)
		abort();
	return fd;
}

int converted_fd(int part_fd)
{
	int fd = memory_fd();

	if (dat_write(part_fd, "", fd))
		abort();
	return fd;
}

struct source *open_recording(int fd, enum call_sites call_sites)
{
	struct source_config config = { .keep_lines = true, .call_sites = call_sites };
	struct source *source = NULL;

	binary_open(fd, "recording", &config, &source);
	return source;
}

static void describe_call(struct writer *out, const struct event *event)
{
	const struct site_ref *site = event->site;

	writer_str(out, event->func->name);
	if (event->func->module)
		writer_printf(out, "[%s]", event->func->module);
	if (event->type != EVENT_EXIT)
		writer_str(out, event->type == EVENT_LEAF ? "()" : "{");
	if (site && site->symbol)
		writer_printf(out, "<%s+%" PRIx64 "/%" PRIx64, site->symbol, site->offset,
			      site->size);
	else if (site)
		writer_printf(out, "<%" PRIx64, site->addr);
	if (event->flags & EVENT_TAIL_CALL)
		writer_str(out, "<tail");
	if (event->flags & (EVENT_HARDIRQ | EVENT_SOFTIRQ))
		writer_str(out, event->flags & EVENT_HARDIRQ ? " hardirq" : " softirq");
}

static void describe_event(struct writer *out, const struct event *event)
{
	if (event->pid > 1)
		writer_printf(out, "%s-%d ", event->comm ?: "?", event->pid);
	switch (event->type) {
	case EVENT_EXIT:
		writer_char(out, '}');
		fallthrough;
	case EVENT_ENTRY:
	case EVENT_LEAF:
		describe_call(out, event);
		break;
	case EVENT_COMMENT:
		writer_printf(out, "#%.*s", (int)event->line->len, event->line->data);
		break;
	case EVENT_TRACEPOINT:
		writer_printf(out, "%s:%s #", event->tracepoint->system ?: "?",
			      event->tracepoint->name ?: "?");
		event->tracepoint->print(out, event);
		break;
	case EVENT_GAP:
		writer_printf(out, "gap cpu%u", event->cpu);
		break;
	case EVENT_LOST:
		writer_printf(out, "lost %" PRIu64 " cpu%u", event->nr_lost, event->cpu);
		break;
	case EVENT_SWITCH:
		writer_printf(out, "to %d", event->other_pid);
		break;
	case EVENT_TASK_NEW:
		writer_printf(out, "%s of %d", event->flags & EVENT_THREAD ? "thread" : "child",
			      event->other_pid);
		break;
	default:
		writer_str(out, event->type == EVENT_TASK_END ? "end" : "idle");
	}
}

const char *describe_events(struct source *source)
{
	static struct writer out;
	const struct event *events;
	int count;

	out.len = 0;
	while ((count = source_read(source, &events)) > 0) {
		for (int i = 0; i < count; i++) {
			writer_str(&out, out.len ? "|" : "");
			describe_event(&out, &events[i]);
		}
		if (events->type == EVENT_IDLE)
			break;
	}
	if (count < 0)
		writer_str(&out, "|error");
	return writer_string(&out);
}
