// SPDX-License-Identifier: GPL-2.0-only
#include "capture/journal/undo.h"

#include <fnmatch.h>

#include "capture/tracefs/file_value.h"
#include "util/containers/array.h"
#include "util/log.h"
#include "util/text/prefix.h"
#include "util/text/units.h"

/* A process that was killed takes a moment to close its files. */
#define BUSY_TRIES 20
#define OTHER_TRIES 2
#define PAUSE_US 50000

struct undo_entry {
	enum undo_action action;
	char *path, *value;
	char *given; /* NULL if the run did not get as far as to note it */
	bool spared;
	bool done; /* or refused for good, or spared */
	bool was_done; /* by an earlier try */
};

static const char *const action_names[] = {
	[UNDO_SET] = "set",	[UNDO_CLEAR] = "clear", [UNDO_RMDIR] = "rmdir",
	[UNDO_GIVEN] = "given", [UNDO_DONE] = "done",
};

void undo_put_entry(struct writer *out, enum undo_action action, const char *path,
		    const char *value)
{
	writer_printf(out, "%s %s %zu\n%s\n", action_names[action], path, strlen(value), value);
}

/* Returns 1, 0 if the entry is cut, or -EINVAL. */
static int parse_entry(char **rest, const char *end, struct undo_entry *entry)
{
	char *line = strsep(rest, "\n");
	const char *action = strsep(&line, " ");
	uint64_t len;

	if (!*rest)
		return 0;
	entry->path = strsep(&line, " ");
	if (!line || parse_uint(line, &len) || strstr(entry->path, ".."))
		return -EINVAL;
	if (len >= (uint64_t)(end - *rest))
		return 0;
	entry->value = *rest;
	(*rest)[len] = '\0';
	*rest += len + 1;

	for (size_t i = 0; i < ARRAY_SIZE(action_names); i++) {
		entry->action = i;
		if (!strcmp(action, action_names[i]))
			return 1;
	}
	return -EINVAL;
}

static int replace_string(char **string, const char *text)
{
	char *copy = strdup(text);

	if (!copy)
		return -ENOMEM;
	free(*string);
	*string = copy;
	return 0;
}

static int annotate(struct undo *undo, enum undo_action action, const char *path, const char *value)
{
	for (struct undo_entry *entry = undo->entries; entry < undo->entries + undo->count;
	     entry++) {
		if (strcmp(entry->path, path) != 0)
			continue;
		if (action == UNDO_DONE)
			entry->done = entry->was_done = true;
		else if (replace_string(&entry->given, value))
			return -ENOMEM;
	}
	return 0;
}

int undo_add(struct undo *undo, enum undo_action action, const char *path, const char *value)
{
	struct undo_entry *entry;

	if (action == UNDO_GIVEN || action == UNDO_DONE)
		return annotate(undo, action, path, value);
	if (array_reserve(&undo->entries, &undo->capacity, undo->count + 1))
		return -ENOMEM;
	entry = &undo->entries[undo->count++];
	*entry = (struct undo_entry){ action, strdup(path), strdup(value) };
	if (entry->path && entry->value)
		return 0;
	undo_drop_last(undo);
	return -ENOMEM;
}

void undo_drop_last(struct undo *undo)
{
	struct undo_entry *entry = &undo->entries[--undo->count];

	free(entry->path);
	free(entry->value);
	free(entry->given);
}

static int refuse_text(const char *name)
{
	return log_fail(-EINVAL,
			"%s is damaged, or was written by a newer inlay\n"
			"run \"inlay reset\" with that version, or remove it",
			name);
}

int undo_parse(struct undo *undo, char *text, const char *name)
{
	const char *end = text + strlen(text);
	char *rest = strchr(text, '\n');
	struct undo_entry entry = {};
	int found;

	if (!rest)
		return 0;
	rest++;
	if (!starts_with(text, UNDO_SIGNATURE))
		return refuse_text(name);
	undo->stored_len = rest - text;
	while ((found = parse_entry(&rest, end, &entry)) > 0) {
		if (undo_add(undo, entry.action, entry.path, entry.value))
			return -ENOMEM;
		undo->stored_len = rest - text;
	}
	return found ? refuse_text(name) : 0;
}

void undo_clear(struct undo *undo)
{
	while (undo->count)
		undo_drop_last(undo);
	free(undo->entries);
	*undo = (struct undo){};
}

static struct undo_entry *first_entry(const struct undo *undo, const char *path)
{
	for (size_t i = 0; i < undo->count; i++) {
		if (!strcmp(undo->entries[i].path, path))
			return &undo->entries[i];
	}
	return NULL;
}

const char *undo_original(const struct undo *undo, const char *path)
{
	const struct undo_entry *entry = first_entry(undo, path);

	return entry ? entry->value : NULL;
}

/* The kernel expands patterns and rounds sizes, so what was written would not do. */
void undo_put_given(struct writer *out, const struct undo *undo, struct tracing *tracing)
{
	for (size_t i = 0; i < undo->count; i++) {
		const struct undo_entry *entry = &undo->entries[i];
		char *value __cleanup(memory_release) = NULL;

		if (entry->action == UNDO_SET && entry == first_entry(undo, entry->path))
			value = file_value_steady(tracing, entry->path);
		if (value)
			undo_put_entry(out, UNDO_GIVEN, entry->path, value);
	}
}

/* Whether any line of @text, which this cuts up, is in @other; or, without @present, is not. */
static bool any_line(char *text, const char *other, bool present)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		if (*line && list_has_item(other, "\n", line) == present)
			return true;
	}
	return false;
}

/*
 * Whether the file holds neither what the run gave it nor what it would get back. A list comes
 * back line by line, so a try that was cut short leaves a part of it.
 */
static bool was_changed(const struct undo *undo, struct tracing *tracing, const char *path)
{
	const struct undo_entry *entry = first_entry(undo, path);
	char *value __cleanup(memory_release) = entry && entry->given ?
							file_value_steady(tracing, path) :
							NULL;

	if (!value)
		return false;
	/* Tasks leave a list as they end, and join it as they fork. */
	if (file_value_lists_tasks(path))
		return *value && !any_line(value, entry->given, true);
	return strcmp(value, entry->given) != 0 && any_line(value, entry->value, false);
}

/* Whether the top-level buffer records for somebody else. To stop the tracer is not to use it. */
static bool is_top_level_taken(const struct undo *undo, struct tracing *tracing)
{
	const struct undo_entry *tracer = first_entry(undo, "current_tracer");

	if (!tracer || !tracer->given || tracer->was_done)
		return false;
	if (file_value_is(tracing, tracer->path, "nop"))
		return was_changed(undo, tracing, "set_event");
	return !file_value_is(tracing, tracer->path, tracer->given);
}

/* The run's own events must go all the same: without its list of tasks they would record all. */
static int keep_foreign_events(struct undo_entry *entry, struct tracing *tracing)
{
	struct writer foreign __cleanup(writer_clear) = {};
	char *enabled __cleanup(memory_release) = NULL;
	int err = file_value_read(tracing, entry->path, &enabled);

	if (err)
		return err;
	if (list_has_item(entry->value, "\n", BPF_PRINTK_EVENT))
		writer_str(&foreign, BPF_PRINTK_EVENT);
	for (char *rest = enabled, *line; (line = strsep(&rest, "\n"));) {
		if (!list_has_item(entry->given, "\n", line))
			writer_printf(&foreign, "%s%s", foreign.len ? "\n" : "", line);
	}
	entry->done = false;
	return writer_string(&foreign) ? replace_string(&entry->value, foreign.data) : -ENOMEM;
}

/* Whether a write to the file stops the top-level buffer, or costs it records. */
static bool disturbs_buffer(const char *path)
{
	static const char *const patterns[] = { "current_tracer", "tracing_on", "trace",
						"trace_clock", "*_size_kb" };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (!fnmatch(patterns[i], path, 0))
			return true;
	}
	return false;
}

int undo_spare_changes(struct undo *undo, struct tracing *tracing)
{
	struct undo_entry *events = first_entry(undo, "set_event");
	bool taken = is_top_level_taken(undo, tracing);
	int err;

	for (size_t i = 0; i < undo->count; i++) {
		struct undo_entry *entry = &undo->entries[i];
		/* These change as a run goes on or is stopped, so they go with the buffer. */
		bool varies = !strcmp(entry->path, "tracing_on") ||
			      !strcmp(entry->path, "current_tracer") ||
			      file_value_lists_tasks(entry->path);

		if (entry->was_done)
			continue;
		if (taken && disturbs_buffer(entry->path))
			entry->spared = true;
		else if (taken || !varies)
			entry->spared = was_changed(undo, tracing, entry->path);
		entry->done = entry->spared;
	}
	err = tracing_check(tracing);
	if (err)
		return err;
	return events && events->spared ? keep_foreign_events(events, tracing) : 0;
}

static void tell_spared(const struct undo *undo, struct tracing *tracing)
{
	struct writer paths __cleanup(writer_clear) = {};

	for (size_t i = 0; i < undo->count; i++) {
		const struct undo_entry *entry = &undo->entries[i];

		if (entry->spared && entry == first_entry(undo, entry->path))
			writer_printf(&paths, "%s%s", paths.len ? ", " : "", entry->path);
	}
	if (paths.len && writer_string(&paths))
		log_warning("left alone in %s, as somebody else has set or used them since: %s",
			    tracing_directory(tracing), paths.data);
}

static int remove_instance(struct tracing *tracing, const char *path)
{
	int err;

	/* If someone holds the instance open, at least it records no more. */
	tracing_write(tracing, tracing_path("%s/tracing_on", path).text, "0");
	if (!rmdir(tracing_full_path(tracing, path).text) || errno == ENOENT)
		return 0;
	err = -errno;
	/* Nor does it hook the kernel any longer, unless the open file is a pipe. */
	tracing_write(tracing, tracing_path("%s/current_tracer", path).text, "nop");
	return err;
}

/* A BPF program that was loaded during the run relies on its event. */
static int restore_events(const struct undo_entry *entry, struct tracing *tracing)
{
	bool keep = tracing_lists(tracing, entry->path, BPF_PRINTK_EVENT);
	int err = tracing_write(tracing, entry->path, entry->value);

	return !err && keep ? tracing_append(tracing, entry->path, BPF_PRINTK_EVENT) : err;
}

static int try_entry(const struct undo_entry *entry, struct tracing *tracing)
{
	int err;

	if (entry->action == UNDO_RMDIR)
		return remove_instance(tracing, entry->path);
	if (entry->action == UNDO_SET && file_value_is(tracing, entry->path, entry->value))
		return 0;
	if (!strcmp(entry->path, "set_event"))
		err = restore_events(entry, tracing);
	else
		err = tracing_write(tracing, entry->path, entry->value);
	if (err || entry->action == UNDO_CLEAR)
		return err;
	return file_value_verify(tracing, entry->path, entry->value);
}

/* As for a function or an event of a module that was unloaded. */
static bool is_refused_for_good(const struct undo_entry *entry, int err)
{
	return entry->action == UNDO_SET && (err == -EINVAL || err == -ENOENT);
}

static int apply_entry(struct undo_entry *entry, struct tracing *tracing)
{
	int err = entry->done ? 0 : try_entry(entry, tracing);

	for (int i = 0; err && i < (err == -EBUSY ? BUSY_TRIES : OTHER_TRIES); i++) {
		usleep(PAUSE_US);
		err = try_entry(entry, tracing);
	}
	entry->done = !err || is_refused_for_good(entry, err);
	if (err == -EBUSY && entry->action == UNDO_RMDIR)
		log_warning("%s is switched off, but cannot be removed while it is open",
			    tracing_full_path(tracing, entry->path).text);
	else if (err)
		tracing_fail(tracing, entry->action == UNDO_RMDIR ? "remove" : "restore",
			     entry->path, err);
	return err;
}

static int stop_top_level(const struct undo *undo, struct tracing *tracing)
{
	char path[] = "current_tracer", value[] = "nop";
	const struct undo_entry *tracer = first_entry(undo, path);
	struct undo_entry *on = first_entry(undo, "tracing_on");

	if (!tracer || tracer->done)
		return 0;
	if (on)
		on->done = false;
	tracing_write(tracing, "tracing_on", "0");
	return apply_entry(&(struct undo_entry){ UNDO_SET, path, value }, tracing);
}

int undo_apply(struct undo *undo, struct tracing *tracing)
{
	/* The tracers go first: without their filters they would hook everything. */
	bool tracer_is_stuck = stop_top_level(undo, tracing);
	bool failed = tracer_is_stuck;

	for (size_t i = undo->count; i--;) {
		if (undo->entries[i].action == UNDO_RMDIR &&
		    apply_entry(&undo->entries[i], tracing))
			failed = true;
	}
	for (size_t i = undo->count; !tracer_is_stuck && i--;) {
		struct undo_entry *entry = &undo->entries[i];

		/* A later entry of a path holds a value of the run's own. */
		if (entry != first_entry(undo, entry->path))
			entry->done = true;
		else if (entry->action != UNDO_RMDIR && apply_entry(entry, tracing))
			failed = true;
	}
	tell_spared(undo, tracing);
	/* Where a value could not be read, it was written. */
	tracing_forgive(tracing);
	return failed ? -EIO : 0;
}

bool undo_is_done(const struct undo *undo)
{
	for (size_t i = 0; i < undo->count; i++) {
		if (!undo->entries[i].done)
			return false;
	}
	return true;
}

bool undo_holds_settings(const struct undo *undo)
{
	for (size_t i = 0; i < undo->count; i++) {
		if (!undo->entries[i].done && undo->entries[i].action != UNDO_RMDIR)
			return true;
	}
	return false;
}

void undo_put_done(struct writer *out, const struct undo *undo)
{
	for (size_t i = 0; i < undo->count; i++) {
		const struct undo_entry *entry = &undo->entries[i];

		if (entry->done && !entry->was_done && entry == first_entry(undo, entry->path))
			undo_put_entry(out, UNDO_DONE, entry->path, "");
	}
}
