// SPDX-License-Identifier: GPL-2.0-only
#include "capture/journal/recovery.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>

#include "capture/journal/old_file.h"
#include "capture/journal/store.h"
#include "capture/tracefs/file_value.h"
#include "util/containers/array.h"
#include "util/containers/idset.h"
#include "util/log.h"
#include "util/text/units.h"

DEFINE_RELEASE(directory_release, DIR *, closedir)

#define PID_MAX_LIMIT (1 << 22)

/* What follows "inlay-PID" in the name of an instance. Ends in NULL. */
static const char *const suffixes[] = { "", "-graph", "-sites", "-probe", "-journal", NULL };

void recovery_clear(struct recovery *recovery)
{
	for (size_t i = 0; i < recovery->nr_living; i++)
		undo_clear(&recovery->living[i]);
	free(recovery->living);
	*recovery = (struct recovery){};
}

int recovery_lock(struct tracing *tracing)
{
	int err, fd = tracing_open_file(tracing, "instances", O_RDONLY | O_DIRECTORY);

	if (fd < 0)
		return tracing_fail(tracing, "open", "instances", fd);
	if (!TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)))
		return fd;
	err = tracing_fail(tracing, "lock", "instances", -errno);
	close(fd);
	return err;
}

/* The PID in a name that is @prefix, a PID and one of @endings; or 0. */
static pid_t pid_in_name(const char *name, const char *prefix, const char *const *endings)
{
	unsigned long pid = strtoul(name + strcspn(name, "123456789"), NULL, 10);

	for (; pid < PID_MAX_LIMIT && *endings; endings++) {
		if (!strcmp(name, tracing_path("%s%lu%s", prefix, pid, *endings).text))
			return pid;
	}
	return 0;
}

/* Adds the PIDs of such names in a directory. They need not be of this PID namespace. */
static int list_pids(const char *path, const char *prefix, const char *const *endings,
		     struct idset *pids)
{
	DIR *directory __cleanup(directory_release) = opendir(path);

	while (directory) {
		const struct dirent *entry;
		pid_t pid;

		errno = 0;
		entry = readdir(directory);
		if (!entry)
			break;
		pid = pid_in_name(entry->d_name, prefix, endings);
		if (pid && idset_add(pids, pid))
			return -ENOMEM;
	}
	if (errno && errno != ENOENT && errno != EACCES)
		return log_errno("cannot read %s", path);
	return 0;
}

/* Returns 1 if the run lives, 0 if not, or a negative errno. */
static int load_journal(struct tracing *tracing, pid_t pid, struct undo *undo)
{
	struct writer text __cleanup(writer_clear) = {};
	int living = store_is_locked(tracing, pid);
	int err = living < 0 ? living : store_read(tracing, pid, &text);

	if (err)
		return err;
	if (!writer_string(&text))
		return -ENOMEM;
	err = undo_parse(undo, text.data, tracing_full_path(tracing, store_path(pid).text).text);
	return err ? err : living;
}

/* To restore a setting a second time would undo what others have set since. */
static void note_progress(struct tracing *tracing, pid_t pid, const struct undo *undo)
{
	struct writer entries __cleanup(writer_clear) = {};

	undo_put_done(&entries, undo);
	if (entries.len && undo->stored_len && writer_string(&entries) &&
	    tracing_has(tracing, store_path(pid).text))
		store_write(tracing, pid, undo->stored_len, entries.data);
}

int recovery_play_back(struct tracing *tracing, pid_t pid, struct undo *undo)
{
	int err = undo_apply(undo, tracing);

	if (undo_is_done(undo) && !store_remove(tracing, pid))
		return err;
	note_progress(tracing, pid, undo);
	return -EBUSY;
}

int recovery_refuse_unfinished(void)
{
	return log_fail(
		-EBUSY,
		"tracefs is not yet as it was\n"
		"close what has that part of it open, if anything, then run \"inlay reset\"");
}

/* Lists the shared settings that do not have the value that the kernel starts with. */
static void put_unusual_settings(struct writer *out, struct tracing *tracing)
{
	static const struct assignment defaults[] = {
		{ "current_tracer", "nop" },   { "set_event", "" },
		{ "set_ftrace_filter", "" },   { "set_ftrace_notrace", "" },
		{ "set_ftrace_pid", "" },      { "set_ftrace_notrace_pid", "" },
		{ "set_event_pid", "" },       { "set_event_notrace_pid", "" },
		{ "set_graph_function", "" },  { "set_graph_notrace", "" },
		{ "max_graph_depth", "0" },    { "options/funcgraph-irqs", "1" },
		{ "options/sleep-time", "1" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(defaults); i++) {
		char *value __cleanup(memory_release) = file_value_steady(tracing,
									  defaults[i].file);

		if (value && strcmp(value, defaults[i].value) != 0)
			writer_printf(out, "%s%s", out->len ? ", " : "", defaults[i].file);
	}
}

static int warn_of_lost_journal(struct tracing *tracing, pid_t pid, struct recovery *recovery)
{
	struct writer unusual __cleanup(writer_clear) = {};
	int err;

	put_unusual_settings(&unusual, tracing);
	err = writer_string(&unusual) ? tracing_check(tracing) : -ENOMEM;
	if (err)
		return err;
	log_warning("the journal of inlay-%d is gone: its instances can be removed, but what "
		    "the shared settings were before it cannot be known",
		    pid);
	if (unusual.len)
		log_warning("left alone in %s, as they may be its own or another program's: %s",
			    tracing_directory(tracing), unusual.data);
	recovery->settings_unknown |= unusual.len > 0;
	return 0;
}

/*
 * Without a journal, only the names of the instances are left to go by. A run that lives has its
 * first instance open, so that it cannot be removed. Returns as load_journal() does.
 */
static int recover_by_names(struct tracing *tracing, pid_t pid, struct undo *undo,
			    struct recovery *recovery)
{
	struct tracing_path first = tracing_path("instances/inlay-%d", pid);
	bool had_begun = !rmdir(tracing_full_path(tracing, first.text).text);

	if (!had_begun && errno != ENOENT)
		return errno == EBUSY ? 1 : tracing_fail(tracing, "remove", first.text, -errno);
	for (size_t i = 0; suffixes[i]; i++) {
		struct tracing_path path = tracing_path("%s%s", first.text, suffixes[i]);

		if (!strcmp(path.text, store_path(pid).text))
			continue;
		had_begun |= tracing_has(tracing, path.text);
		if (undo_add(undo, UNDO_RMDIR, path.text, ""))
			return -ENOMEM;
	}
	return had_begun ? warn_of_lost_journal(tracing, pid, recovery) : 0;
}

static int survey_run(struct tracing *tracing, pid_t pid, bool has_old_file,
		      struct recovery *recovery)
{
	struct undo undo __cleanup(undo_clear) = {};
	int err, living = load_journal(tracing, pid, &undo);
	bool is_old = has_old_file && !living && !undo.stored_len;

	if (is_old)
		living = old_file_load(pid, &undo);
	if (!living && !undo.stored_len)
		living = recover_by_names(tracing, pid, &undo, recovery);
	if (living < 0)
		return living;
	if (living) {
		if (array_reserve(&recovery->living, &recovery->capacity, recovery->nr_living + 1))
			return -ENOMEM;
		recovery->living[recovery->nr_living++] = undo;
		undo = (struct undo){};
		return 0;
	}

	recovery->nr_dead++;
	err = undo_spare_changes(&undo, tracing);
	if (err)
		return err;
	err = recovery_play_back(tracing, pid, &undo);
	recovery->nr_undone += !err;
	recovery->unfinished |= err == -EBUSY;
	recovery->holds_settings |= undo_holds_settings(&undo);
	if (is_old)
		old_file_update(pid, &undo);
	return 0;
}

int recovery_survey(struct tracing *tracing, struct recovery *recovery)
{
	struct idset pids __cleanup(idset_clear) = {};
	struct idset old __cleanup(idset_clear) = {};
	int err = list_pids(tracing_full_path(tracing, "instances").text, "inlay-", suffixes,
			    &pids);

	if (err)
		return err;
	err = list_pids(OLD_FILE_DIRECTORY, "", (const char *[]){ ".journal", NULL }, &old);
	if (err)
		return err;
	for (long pid = -1; (pid = idset_next(&old, pid + 1)) >= 0;) {
		if (idset_add(&pids, pid))
			return -ENOMEM;
	}
	/* One damaged journal must not keep the other runs from being undone. */
	for (long pid = -1; (pid = idset_next(&pids, pid + 1)) >= 0;) {
		int run_err = survey_run(tracing, pid, idset_has(&old, pid), recovery);

		if (run_err)
			err = run_err;
	}
	if (recovery->nr_undone && !recovery->settings_unknown)
		log_note("undid what %u killed run%s had left in tracefs", recovery->nr_undone,
			 plural(recovery->nr_undone));
	return err;
}

int recovery_run(struct tracing *tracing, struct recovery *recovery)
{
	int fd __cleanup(fd_release) = recovery_lock(tracing);
	int err = fd < 0 ? fd : recovery_survey(tracing, recovery);

	if (err)
		return err;
	if (recovery->unfinished)
		return recovery_refuse_unfinished();
	if (recovery->settings_unknown)
		return log_fail(-ENODATA, "if no other program is tracing, clear those by hand");
	return recovery->nr_undone < recovery->nr_dead ? -EIO : 0;
}
