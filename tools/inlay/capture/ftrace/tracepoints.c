// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/tracepoints.h"

#include "format/ringbuf/event_filter.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/log.h"
#include "util/text/suggest.h"

/* Writing this to a filter file removes the filter. */
#define NO_FILTER "0"

static const char *const task_events[] = {
	"task:task_newtask",	    "task:task_rename",		"sched:sched_switch",
	"sched:sched_process_exec", "sched:sched_process_exit", "sched:sched_waking",
};

/* The files of the events that match SYSTEM:NAME. The tracers' own records have no such file. */
static void find_events(struct tracing *tracing, const char *pattern, glob_t *found)
{
	int len = strcspn(pattern, ":");

	if (!strpbrk(pattern, "/."))
		tracing_find(
			tracing,
			tracing_path("events/%.*s/%s/enable", len, pattern, pattern + len + 1).text,
			found);
}

/* @path is "events/SYSTEM/NAME/enable". */
static int name_event(const char *path, struct recorded_event *event)
{
	const char *system = strchr(path, '/') + 1, *name = strchr(system, '/') + 1;

	event->system = intern_bytes(system, name - system - 1);
	event->name = intern_bytes(name, strcspn(name, "/"));
	return event->system && event->name ? 0 : -ENOMEM;
}

/* NULL if out of memory. */
static struct recorded_event *find_or_add(struct tracepoints *tracepoints, const char *path)
{
	struct recorded_event event = {};

	if (name_event(path, &event))
		return NULL;
	for (size_t i = 0; i < tracepoints->count; i++) {
		struct recorded_event *known = &tracepoints->items[i];

		if (known->name == event.name && known->system == event.system)
			return known;
	}
	if (array_reserve(&tracepoints->items, &tracepoints->capacity, tracepoints->count + 1))
		return NULL;
	tracepoints->items[tracepoints->count] = event;
	return &tracepoints->items[tracepoints->count++];
}

/* Does nothing if this kernel lacks the event. */
static int add_own(struct tracepoints *tracepoints, struct tracing *tracing, const char *name)
{
	glob_t found __cleanup(globfree) = {};
	struct recorded_event *event;

	find_events(tracing, name, &found);
	if (!found.gl_pathc)
		return 0;
	event = find_or_add(tracepoints, found.gl_pathv[0]);
	if (!event)
		return -ENOMEM;
	event->own = true;
	return 0;
}

static int refuse_pattern(struct tracing *tracing, const char *pattern)
{
	struct suggestion suggestion = { pattern };
	glob_t all __cleanup(globfree) = {};
	const char *same_name = NULL;

	find_events(tracing, "*:*", &all);
	for (size_t i = 0; i < all.gl_pathc; i++) {
		struct recorded_event event;
		const char *full = name_event(all.gl_pathv[i], &event) ?
					   NULL :
					   intern_printf("%s:%s", event.system, event.name);

		if (!full)
			return -ENOMEM;
		suggestion_offer(&suggestion, full);
		if (strcmp(event.name, strchr(pattern, ':') + 1) == 0)
			same_name = full;
	}
	if (same_name || suggestion.best)
		return log_fail(-ENOENT, "-e %s: this kernel has no such event\ndid you mean %s?",
				pattern, same_name ?: suggestion.best);
	return log_fail(-ENOENT,
			"-e %s: this kernel has no such event\n"
			"%s/available_events lists them; a module's are there once it is loaded",
			pattern, tracing_directory(tracing));
}

/* An event that is named twice is recorded if either filter lets it through. */
static int ask_for(struct recorded_event *event, const char *filter)
{
	if (event->asked && (!event->filter || !filter)) {
		event->filter = NULL;
	} else if (filter) {
		event->filter = event->asked ?
					intern_printf("(%s) || (%s)", event->filter, filter) :
					filter;
		if (!event->filter)
			return -ENOMEM;
	}
	event->asked = true;
	return 0;
}

static int add_choice(struct tracepoints *tracepoints, struct tracing *tracing,
		      const struct event_choice *choice)
{
	glob_t found __cleanup(globfree) = {};
	int err;

	find_events(tracing, choice->pattern, &found);
	err = tracing_check(tracing);
	if (err)
		return err;
	if (!found.gl_pathc)
		return refuse_pattern(tracing, choice->pattern);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct recorded_event *event = find_or_add(tracepoints, found.gl_pathv[i]);

		if (!event || ask_for(event, choice->filter))
			return -ENOMEM;
	}
	return 0;
}

static char *read_format(struct tracing *tracing, const struct recorded_event *event)
{
	return tracing_text(tracing,
			    tracing_path("events/%s/%s/format", event->system, event->name).text);
}

/* The kernel must record all of inlay's own events, so their filters are left to the reader. */
static int check_own_filter(struct tracing *tracing, const struct recorded_event *event)
{
	char *text __cleanup(memory_release) = read_format(tracing, event);
	const struct format_file format = { event->system, event->name, text ?: "" };
	struct arena arena __cleanup(arena_clear) = {};
	const struct event_filter *filter;

	return event_filter_parse(event->filter, &format, &arena, &filter);
}

int tracepoints_resolve(struct tracepoints *tracepoints, const struct capture_config *config,
			struct tracing *tracing)
{
	const struct event_choices *choices = &config->selection->events;
	int err = 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(task_events); i++)
		err = add_own(tracepoints, tracing, task_events[i]);
	if (!err && config->selection->all_values)
		err = add_own(tracepoints, tracing, "raw_syscalls:sys_enter");
	if (!err && config->selection->all_values)
		err = add_own(tracepoints, tracing, "raw_syscalls:sys_exit");
	/* With -C, a task may be woken, and may run, where nothing is recorded. */
	tracepoints->wakeups = tracing_has(tracing, "events/sched/sched_waking") &&
			       !config->selection->cpus.size;
	for (size_t i = 0; !err && i < choices->count; i++)
		err = add_choice(tracepoints, tracing, &choices->items[i]);
	for (size_t i = 0; !err && i < tracepoints->count; i++) {
		if (tracepoints->items[i].own && tracepoints->items[i].filter)
			err = check_own_filter(tracing, &tracepoints->items[i]);
	}
	return err ? err : tracing_check(tracing);
}

void tracepoints_clear(struct tracepoints *tracepoints)
{
	free(tracepoints->items);
}

static void list_fields(struct writer *out, struct tracing *tracing,
			const struct recorded_event *event)
{
	char *format __cleanup(memory_release) = read_format(tracing, event);

	for (char *field = format, *end; field && (field = strstr(field, "field:")); field = end) {
		const char *name;

		end = strchrnul(field, ';');
		name = memrchr(field, ' ', end - field);
		if (name && strncmp(name, " common_", strlen(" common_")) != 0)
			writer_bytes(out, name, strcspn(name, "[;"));
	}
	writer_str(out, " common_pid");
}

/* The kernel leaves its objection in the file. */
static int refuse_filter(struct tracing *tracing, const char *path,
			 const struct recorded_event *event, int err)
{
	static const char key[] = "parse_error: ";
	char *text __cleanup(memory_release) = tracing_text(tracing, path);
	struct writer fields __cleanup(writer_clear) = {};
	const char *cause = text ? strstr(text, key) : NULL;

	cause = cause ? cause + strlen(key) : strerror(-err);
	list_fields(&fields, tracing, event);
	return log_fail(-EINVAL,
			"the kernel refuses --filter '%s' for %s:%s: %.*s\nits fields are%s",
			event->filter, event->system, event->name, (int)strcspn(cause, "\n"), cause,
			writer_string(&fields) ?: "");
}

static void set_filter(struct ftrace *ftrace, const struct recorded_event *event)
{
	struct tracing_path file = tracing_path("events/%s/%s/filter", event->system, event->name);
	struct tracing_path path = ftrace_path(ftrace, STREAM_GRAPH, file.text);
	bool top_level = ftrace_is_top_level(ftrace, STREAM_GRAPH);
	int err;

	if (!event->filter || event->own) {
		if (top_level)
			ftrace_set(ftrace, STREAM_GRAPH, file.text, NO_FILTER);
		return;
	}
	if (journal_is_dry(ftrace->journal)) {
		journal_write(ftrace->journal, path.text, event->filter);
		return;
	}
	if (top_level)
		journal_save(ftrace->journal, path.text);
	if (journal_error(ftrace->journal))
		return;
	err = tracing_write(ftrace->tracing, path.text, event->filter);
	if (err)
		journal_fail(ftrace->journal,
			     refuse_filter(ftrace->tracing, path.text, event, err));
}

void tracepoints_enable(struct ftrace *ftrace)
{
	const struct tracepoints *tracepoints = ftrace->tracepoints;
	struct writer names __cleanup(writer_clear) = {};

	for (size_t i = 0; i < tracepoints->count; i++) {
		const struct recorded_event *event = &tracepoints->items[i];

		set_filter(ftrace, event);
		writer_printf(&names, "%s%s:%s", i ? "\n" : "", event->system, event->name);
	}
	if (writer_string(&names))
		ftrace_set(ftrace, STREAM_GRAPH, "set_event", names.data);
	else
		journal_fail(ftrace->journal, -ENOMEM);
}

int tracepoints_describe(const struct tracepoints *tracepoints, struct trace_info *info)
{
	struct writer asked __cleanup(writer_clear) = {};

	for (size_t i = 0; i < tracepoints->count; i++) {
		const struct recorded_event *event = &tracepoints->items[i];

		if (!event->asked)
			continue;
		writer_printf(&asked, "%s%s:%s", asked.len ? "\n" : "", event->system, event->name);
		if (event->filter)
			writer_printf(&asked, " %s %s", event->own ? "where" : "if", event->filter);
	}
	if (!writer_string(&asked) ||
	    (asked.len && trace_info_set_fact(info, FACT_EVENTS, asked.data)))
		return -ENOMEM;
	return tracepoints->wakeups ? trace_info_set_fact(info, FACT_WAKEUPS, "1") : 0;
}
