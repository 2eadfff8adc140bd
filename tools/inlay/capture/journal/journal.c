// SPDX-License-Identifier: GPL-2.0-only
#include "capture/journal/journal.h"

#include <sys/file.h>
#include <sys/stat.h>

#include "capture/journal/recovery.h"
#include "capture/journal/store.h"
#include "capture/tracefs/file_value.h"
#include "util/log.h"

struct journal {
	struct tracing *tracing;
	pid_t pid;
	int lock_fd; /* of recovery_lock() */
	int store_fd; /* negative in a dry run */
	struct undo undo; /* what the store holds, so that closing need not read it */
	size_t last_entry;
	struct recovery others;
	int err;
};

static void journal_free(struct journal *journal)
{
	recovery_clear(&journal->others);
	undo_clear(&journal->undo);
	fd_release(&journal->store_fd);
	fd_release(&journal->lock_fd);
	free(journal);
}

DEFINE_RELEASE(journal_release, struct journal *, journal_free)

int journal_open_dry(struct tracing *tracing, struct journal **ret)
{
	struct journal *journal = malloc(sizeof(*journal));

	if (!journal)
		return -ENOMEM;
	*journal = (struct journal){ tracing, getpid(), .lock_fd = -1, .store_fd = -1 };
	*ret = journal;
	return 0;
}

int journal_error(struct journal *journal)
{
	if (!journal->err)
		journal->err = tracing_check(journal->tracing);
	return journal->err;
}

void journal_fail(struct journal *journal, int err)
{
	if (!journal->err)
		journal->err = err;
}

static int append(struct journal *journal, const char *text)
{
	int err = store_write(journal->tracing, journal->pid, journal->undo.stored_len, text);

	if (err)
		return err;
	journal->last_entry = journal->undo.stored_len;
	journal->undo.stored_len += strlen(text);
	return 0;
}

int journal_open(struct tracing *tracing, struct journal **ret)
{
	struct journal *journal __cleanup(journal_release) = NULL;
	int err = journal_open_dry(tracing, &journal);

	if (err)
		return err;
	journal->lock_fd = recovery_lock(tracing);
	if (journal->lock_fd < 0)
		return journal->lock_fd;
	err = recovery_survey(tracing, &journal->others);
	if (err)
		return err;
	/* An instance that is switched off is in nobody's way. */
	if (journal->others.holds_settings)
		return recovery_refuse_unfinished();

	journal->store_fd = store_create(tracing, journal->pid);
	if (journal->store_fd < 0)
		return journal->store_fd;
	err = append(journal, UNDO_SIGNATURE "\n");
	if (err)
		journal_close(take(journal));
	else
		*ret = take(journal);
	return err;
}

bool journal_is_dry(const struct journal *journal)
{
	return journal->store_fd < 0;
}

int journal_settle(struct journal *journal)
{
	struct writer entries __cleanup(writer_clear) = {};
	int err;

	if (journal->err || journal_is_dry(journal))
		return journal_error(journal);
	undo_put_given(&entries, &journal->undo, journal->tracing);
	if (journal_error(journal))
		return journal->err;
	err = writer_string(&entries) ? append(journal, entries.data) : -ENOMEM;
	if (err)
		return err;
	err = store_fit(journal->tracing, journal->pid, journal->undo.stored_len);
	if (!err && flock(journal->lock_fd, LOCK_UN))
		return tracing_fail(journal->tracing, "unlock", "instances", -errno);
	return err;
}

int journal_close(struct journal *journal)
{
	struct journal *guarded __cleanup(journal_release) = journal;
	int err;

	if (!guarded || journal_is_dry(journal))
		return 0;
	/* Without the lock, to race with another inlay is still better than to go on tracing. */
	TEMP_FAILURE_RETRY(flock(journal->lock_fd, LOCK_EX));
	/* This frees the one fd that restoring needs. */
	close(journal->store_fd);
	journal->store_fd = -1;
	err = recovery_play_back(journal->tracing, journal->pid, &journal->undo);
	return err == -EBUSY ? recovery_refuse_unfinished() : err;
}

static void add_entry(struct journal *journal, enum undo_action action, const char *path,
		      const char *value)
{
	struct writer entry __cleanup(writer_clear) = {};

	if (journal_error(journal) || journal_is_dry(journal))
		return;
	undo_put_entry(&entry, action, path, value);
	journal->err = writer_string(&entry) ? undo_add(&journal->undo, action, path, value) :
					       -ENOMEM;
	if (journal->err)
		return;
	journal->err = append(journal, entry.data);
	if (journal->err)
		undo_drop_last(&journal->undo);
}

void journal_make_instance(struct journal *journal, const char *path)
{
	struct tracing_path full = tracing_full_path(journal->tracing, path);

	if (journal_error(journal))
		return;
	if (journal_is_dry(journal)) {
		printf("mkdir %s\n", full.text);
		return;
	}
	if (tracing_has(journal->tracing, path))
		journal->err = log_fail(-EEXIST, "%s is in the way\nrun inlay again", full.text);
	add_entry(journal, UNDO_RMDIR, path, "");
	if (!journal->err && mkdir(full.text, 0750))
		journal->err = log_errno("cannot create %s", full.text);
}

const char *journal_held_value(const struct journal *journal, const char *path)
{
	const char *value = NULL;

	for (size_t i = 0; !value && i < journal->others.nr_living; i++)
		value = undo_original(&journal->others.living[i], path);
	return value;
}

void journal_save(struct journal *journal, const char *path)
{
	/* The present value is then that inlay's own, and would stay for good if it ended first. */
	const char *held = journal_held_value(journal, path);
	char *value __cleanup(memory_release) = NULL;

	if (!held && !journal_error(journal))
		journal->err = file_value_read(journal->tracing, path, &value);
	add_entry(journal, UNDO_SET, path, held ?: value);
}

void journal_forget(struct journal *journal)
{
	if (journal_is_dry(journal))
		return;
	undo_drop_last(&journal->undo);
	journal->undo.stored_len = journal->last_entry;
	journal_fail(journal, append(journal, ""));
}

void journal_clear_later(struct journal *journal, const char *path)
{
	add_entry(journal, UNDO_CLEAR, path, "");
}

static void print_write(const char *file, const char *value)
{
	fputs("echo '", stdout);
	for (; *value; value++)
		putchar(*value == '\n' ? ' ' : *value);
	printf("' > %s\n", file);
}

static const char *remedy_for(int err, const char *path)
{
	if (err == -EBUSY)
		return "\nanother program has this buffer open: find it with fuser, and end it";
	if (err == -ENOMEM && strstr(path, "buffer_size_kb"))
		return "\nask for a smaller buffer with -m";
	if (err == -ENOSPC && strstr(path, "current_tracer"))
		return "\nthe kernel has as many users of function_graph as it can take";
	return "";
}

void journal_write(struct journal *journal, const char *path, const char *value)
{
	struct tracing_path full = tracing_full_path(journal->tracing, path);
	int err;

	if (journal_error(journal))
		return;
	if (journal_is_dry(journal)) {
		print_write(full.text, value);
		return;
	}
	log_debug("writing \"%s\" to %s", value, path);
	err = tracing_write(journal->tracing, path, value);
	if (err)
		journal->err = log_fail(err == -EMFILE ? err : -EIO,
					"cannot write \"%.*s\" to %s: %s%s",
					(int)strcspn(value, "\n"), value, full.text, strerror(-err),
					remedy_for(err, path));
}

void journal_set(struct journal *journal, const char *path, const char *value)
{
	/* A list of tasks grows during a run, so it is saved in any case. */
	if (!file_value_lists_tasks(path) && file_value_is(journal->tracing, path, value))
		return;
	journal_save(journal, path);
	journal_write(journal, path, value);
}
