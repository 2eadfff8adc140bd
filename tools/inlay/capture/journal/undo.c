// SPDX-License-Identifier: GPL-2.0-only
#include "capture/journal/undo.h"

#include <fnmatch.h>

#include "capture/tracefs/file_value.h"
#include "util/containers/array.h"
#include "util/io/file.h"
#include "util/log.h"
#include "util/text/units.h"

#define SIGNATURE "inlay-journal 1 "
/* A process that was killed takes a moment to close its files. */
#define BUSY_TRIES 20
#define BUSY_PAUSE_US 50000

struct undo_entry {
	enum undo_action action;
	const char *path, *value;
	const char *given; /* NULL if the run did not get as far as to note it */
	bool spared;
	bool done; /* or failed for good, or spared */
};

static const char *const action_names[] = {
	[UNDO_SET] = "set",
	[UNDO_CLEAR] = "clear",
	[UNDO_RMDIR] = "rmdir",
	[UNDO_GIVEN] = "given",
};

void undo_put_header(struct writer *out)
{
	char *boot_id __cleanup(memory_release) = NULL;

	writer_str(out, SIGNATURE);
	writer_str(out,
		   file_read_all("/proc/sys/kernel/random/boot_id", &boot_id) > 0 ? boot_id : "\n");
}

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

static int refuse_file(const char *file)
{
	return log_fail(-EINVAL,
			"%s is damaged, or was written by a newer inlay\n"
			"run \"inlay reset\" with that version, or remove the file",
			file);
}

static int add_entry(struct undo *undo, const struct undo_entry *entry)
{
	if (entry->action == UNDO_GIVEN) {
		for (size_t i = 0; i < undo->count; i++) {
			if (!strcmp(undo->entries[i].path, entry->path))
				undo->entries[i].given = entry->value;
		}
		return 0;
	}
	if (array_reserve(&undo->entries, &undo->capacity, undo->count + 1))
		return -ENOMEM;
	undo->entries[undo->count++] = *entry;
	return 0;
}

int undo_load(const char *file, struct undo *undo)
{
	struct writer header __cleanup(writer_clear) = {};
	ssize_t len = file_read_all(file, &undo->text);
	struct undo_entry entry = {};
	char *rest;
	int found;

	if (len < 0)
		return log_fail(len, "cannot read %s: %s", file, strerror(-len));
	undo_put_header(&header);
	if (header.err)
		return header.err;
	if (strncmp(undo->text, SIGNATURE, min((size_t)len, strlen(SIGNATURE))) != 0)
		return refuse_file(file);
	if (strncmp(undo->text, header.data, header.len) != 0)
		return 0;

	rest = undo->text + header.len;
	while ((found = parse_entry(&rest, undo->text + len, &entry)) > 0) {
		if (add_entry(undo, &entry))
			return -ENOMEM;
	}
	return found ? refuse_file(file) : 0;
}

void undo_clear(struct undo *undo)
{
	free(undo->text);
	free(undo->entries);
	writer_clear(&undo->foreign_events);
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
void undo_put_given(struct writer *out, const struct undo *undo, const struct tracing *tracing)
{
	for (size_t i = 0; i < undo->count; i++) {
		const struct undo_entry *entry = &undo->entries[i];
		char *value __cleanup(memory_release) = NULL;

		if (entry->action == UNDO_SET && entry == first_entry(undo, entry->path) &&
		    !setting_read_steady(tracing, entry->path, &value))
			undo_put_entry(out, UNDO_GIVEN, entry->path, value);
	}
}

static bool has_line(const char *text, const char *line)
{
	size_t len = strlen(line);

	for (const char *at = text; len && (at = strstr(at, line)); at++) {
		if ((at == text || at[-1] == '\n') && (!at[len] || at[len] == '\n'))
			return true;
	}
	return false;
}

static bool shares_a_line(char *text, const char *other)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		if (has_line(other, line))
			return true;
	}
	return false;
}

/* Whether the file holds neither what the run gave it nor what it would get back. */
static bool was_changed(const struct undo *undo, const struct tracing *tracing, const char *path)
{
	const struct undo_entry *entry = first_entry(undo, path);
	char *value __cleanup(memory_release) = NULL;

	if (!entry || !entry->given || setting_read_steady(tracing, path, &value))
		return false;
	/* Tasks leave a list as they end, and join it as they fork. */
	if (setting_lists_tasks(path))
		return *value && !shares_a_line(value, entry->given);
	return strcmp(value, entry->given) != 0 && !setting_is(tracing, path, entry->value);
}

/* Whether the top-level buffer records for somebody else. To stop the tracer is not to use it. */
static bool is_top_level_taken(const struct undo *undo, const struct tracing *tracing)
{
	const struct undo_entry *tracer = first_entry(undo, "current_tracer");

	if (!tracer || !tracer->given)
		return false;
	if (setting_is(tracing, tracer->path, "nop"))
		return was_changed(undo, tracing, "set_event");
	return !setting_is(tracing, tracer->path, tracer->given);
}

/* The run's own events must go all the same: without its list of tasks they would record all. */
static void keep_foreign_events(struct undo *undo, struct undo_entry *entry,
				const struct tracing *tracing)
{
	struct writer *foreign = &undo->foreign_events;
	char *enabled __cleanup(memory_release) = NULL;

	if (setting_read(tracing, entry->path, &enabled))
		return;
	for (char *rest = enabled, *line; (line = strsep(&rest, "\n"));) {
		if (!has_line(entry->given, line))
			writer_printf(foreign, "%s%s", foreign->len ? "\n" : "", line);
	}
	entry->value = writer_string(foreign) ?: entry->value;
	entry->done = false;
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

void undo_spare_changes(struct undo *undo, const struct tracing *tracing)
{
	struct undo_entry *events = first_entry(undo, "set_event");
	bool taken = is_top_level_taken(undo, tracing);

	for (size_t i = 0; i < undo->count; i++) {
		struct undo_entry *entry = &undo->entries[i];
		/* These change as a run goes on or is stopped, so they go with the buffer. */
		bool varies = !strcmp(entry->path, "tracing_on") ||
			      !strcmp(entry->path, "current_tracer") ||
			      setting_lists_tasks(entry->path);

		if (taken && disturbs_buffer(entry->path))
			entry->spared = true;
		else if (taken || !varies)
			entry->spared = was_changed(undo, tracing, entry->path);
		entry->done = entry->spared;
	}
	if (events && events->spared)
		keep_foreign_events(undo, events, tracing);
}

static void tell_spared(const struct undo *undo, const struct tracing *tracing)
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

static int remove_instance(const struct tracing *tracing, const char *path)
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

static int try_entry(const struct undo_entry *entry, const struct tracing *tracing)
{
	if (entry->action == UNDO_RMDIR)
		return remove_instance(tracing, entry->path);
	if (entry->action == UNDO_SET && setting_is(tracing, entry->path, entry->value))
		return 0;
	return tracing_write(tracing, entry->path, entry->value);
}

/* Returns the worse of @so_far and its own result. */
static int apply_entry(struct undo_entry *entry, const struct tracing *tracing, int so_far)
{
	struct tracing_path full = tracing_full_path(tracing, entry->path);
	int err = entry->done ? 0 : try_entry(entry, tracing);

	for (int i = 0; err == -EBUSY && i < BUSY_TRIES; i++) {
		usleep(BUSY_PAUSE_US);
		err = try_entry(entry, tracing);
	}
	if (err == -EBUSY && entry->action == UNDO_RMDIR)
		log_warning("%s is switched off, but cannot be removed while it is open",
			    full.text);
	else if (err)
		log_error("cannot %s %s: %s", entry->action == UNDO_RMDIR ? "remove" : "restore",
			  full.text, strerror(-err));
	entry->done = err != -EBUSY;
	return so_far == -EBUSY || !err ? so_far : err;
}

int undo_apply(struct undo *undo, const struct tracing *tracing)
{
	struct undo_entry no_tracer = { UNDO_SET, "current_tracer", "nop" };
	const struct undo_entry *tracer = first_entry(undo, no_tracer.path);
	bool tracer_is_stuck;
	int err = 0;

	/* The tracers go first: without their filters they would hook everything. */
	if (tracer && !tracer->spared) {
		tracing_write(tracing, "tracing_on", "0");
		err = apply_entry(&no_tracer, tracing, err);
	}
	tracer_is_stuck = err == -EBUSY;
	for (size_t i = undo->count; i--;) {
		if (undo->entries[i].action == UNDO_RMDIR)
			err = apply_entry(&undo->entries[i], tracing, err);
	}
	for (size_t i = undo->count; !tracer_is_stuck && i--;) {
		if (undo->entries[i].action != UNDO_RMDIR)
			err = apply_entry(&undo->entries[i], tracing, err);
	}
	tell_spared(undo, tracing);
	return err;
}

bool undo_holds_settings(const struct undo *undo)
{
	for (size_t i = 0; i < undo->count; i++) {
		if (!undo->entries[i].done && undo->entries[i].action != UNDO_RMDIR)
			return true;
	}
	return false;
}

void undo_put_remainder(struct writer *out, const struct undo *undo)
{
	undo_put_header(out);
	for (size_t i = 0; i < undo->count; i++) {
		const struct undo_entry *entry = &undo->entries[i];

		if (entry->done)
			continue;
		undo_put_entry(out, entry->action, entry->path, entry->value);
		if (entry->given)
			undo_put_entry(out, UNDO_GIVEN, entry->path, entry->given);
	}
}
