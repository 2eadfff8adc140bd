// SPDX-License-Identifier: GPL-2.0-only
#include "capture/journal/journal.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "capture/journal/undo.h"
#include "capture/tracefs/file_value.h"
#include "util/io/file.h"
#include "util/io/outfile.h"
#include "util/log.h"
#include "util/text/units.h"

#define JOURNAL_MODE 0600

struct journal {
	const struct tracing *tracing;
	struct tracing_path file;
	int directory_fd; /* locked while an inlay changes or restores settings */
	int fd; /* negative in a dry run */
	off_t last_entry;
	struct undo *others; /* the journals of living processes */
	size_t nr_others;
};

static int lock_directory(int fd, const char *directory)
{
	while (flock(fd, LOCK_EX)) {
		if (errno != EINTR)
			return log_errno("cannot lock %s", directory);
	}
	return 0;
}

static bool is_living(const char *file)
{
	int fd __cleanup(fd_release) = open(file, O_RDONLY | O_CLOEXEC);

	return fd >= 0 && flock(fd, LOCK_SH | LOCK_NB);
}

static struct tracing_path file_of(const char *directory, long pid)
{
	return tracing_path("%s/%ld.journal", directory, pid);
}

bool journal_is_living(const char *directory, long pid)
{
	return is_living(file_of(directory, pid).text);
}

/* To restore a setting a second time would undo what others have set since. */
static void keep_remainder(const struct undo *undo, const char *file)
{
	struct outfile out __cleanup(outfile_discard) = {};

	if (outfile_open(&out, file, JOURNAL_MODE))
		return;
	undo_put_remainder(&out.writer, undo);
	outfile_commit(&out);
}

static int refuse_busy(void)
{
	return log_fail(-EBUSY,
			"close what has that part of tracefs open, then run \"inlay reset\"");
}

/* Returns 0, a negative errno, or 1 if only instances are left, which others hold open. */
static int play_back(const struct tracing *tracing, const char *file, bool stale)
{
	struct undo undo __cleanup(undo_clear) = {};
	int err = undo_load(file, &undo);

	if (err)
		return err;
	if (stale)
		undo_spare_changes(&undo, tracing);
	err = undo_apply(&undo, tracing);
	if (err == -EBUSY) {
		keep_remainder(&undo, file);
		return undo_holds_settings(&undo) ? refuse_busy() : 1;
	}
	if (unlink(file))
		return log_errno("cannot remove %s", file);
	return err;
}

static int list_journals(const char *directory, glob_t *files)
{
	return glob(tracing_path("%s/*.journal", directory).text, 0, NULL, files) == GLOB_NOSPACE ?
		       -ENOMEM :
		       0;
}

/* Returns as play_back() does. */
static int survey_locked(const struct tracing *tracing, const char *directory, bool recover,
			 struct journal_census *census)
{
	glob_t files __cleanup(globfree) = {};
	int err = list_journals(directory, &files);
	unsigned int nr_undone = 0;

	for (size_t i = 0; i < files.gl_pathc; i++) {
		int result;

		if (is_living(files.gl_pathv[i])) {
			census->nr_living++;
			continue;
		}
		census->nr_stale++;
		if (!recover)
			continue;
		result = play_back(tracing, files.gl_pathv[i], true);
		nr_undone += !result;
		if (result && err >= 0)
			err = result;
	}
	if (nr_undone)
		log_note("undid what %u killed run%s had left in tracefs", nr_undone,
			 plural(nr_undone));
	return err;
}

int journal_survey(const struct tracing *tracing, const char *directory, bool recover,
		   struct journal_census *ret)
{
	int fd __cleanup(fd_release) = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int err;

	*ret = (struct journal_census){};
	if (fd < 0)
		return errno == ENOENT ? 0 : log_errno("cannot open %s", directory);
	err = lock_directory(fd, directory) ?: survey_locked(tracing, directory, recover, ret);
	return err > 0 ? refuse_busy() : err;
}

static void journal_free(struct journal *journal)
{
	for (size_t i = 0; i < journal->nr_others; i++)
		undo_clear(&journal->others[i]);
	free(journal->others);
	fd_release(&journal->fd);
	fd_release(&journal->directory_fd);
	free(journal);
}

DEFINE_RELEASE(journal_release, struct journal *, journal_free)

int journal_open_dry(const struct tracing *tracing, struct journal **ret)
{
	struct journal *journal = malloc(sizeof(*journal));

	if (!journal)
		return -ENOMEM;
	*journal = (struct journal){ .tracing = tracing, .directory_fd = -1, .fd = -1 };
	*ret = journal;
	return 0;
}

static int load_others(struct journal *journal, const char *directory)
{
	glob_t files __cleanup(globfree) = {};
	int err = list_journals(directory, &files);

	journal->others = calloc(files.gl_pathc + 1, sizeof(*journal->others));
	if (!journal->others)
		return -ENOMEM;
	for (size_t i = 0; !err && i < files.gl_pathc; i++)
		err = undo_load(files.gl_pathv[i], &journal->others[journal->nr_others++]);
	return err;
}

/* Clears @text. */
static int append(struct journal *journal, struct writer *text)
{
	int err;

	journal->last_entry = lseek(journal->fd, 0, SEEK_END);
	err = text->err ?: file_write_all(journal->fd, text->data, text->len);
	writer_clear(text);
	if (err)
		return log_fail(err, "cannot write %s: %s", journal->file.text, strerror(-err));
	return 0;
}

static int create_file(struct journal *journal, const char *directory)
{
	struct writer header = {};
	int err;

	journal->file = file_of(directory, getpid());
	journal->fd = open(journal->file.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			   JOURNAL_MODE);
	if (journal->fd < 0 || flock(journal->fd, LOCK_EX))
		return log_errno("cannot create %s", journal->file.text);
	undo_put_header(&header);
	err = append(journal, &header);
	if (err)
		unlink(journal->file.text);
	return err;
}

static int open_directory(const char *directory)
{
	const char *slash = strrchr(directory, '/');
	int fd;

	/* A bare initramfs may lack even /run. */
	if (slash)
		mkdir(tracing_path("%.*s", (int)(slash - directory), directory).text, 0755);
	fd = mkdir(directory, 0700) && errno != EEXIST ?
		     -1 :
		     open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return log_errno("cannot use %s, where the settings to restore are kept",
				 directory);
	return fd;
}

int journal_open(const struct tracing *tracing, const char *directory, struct journal **ret)
{
	struct journal *journal __cleanup(journal_release) = NULL;
	struct journal_census census = {};
	int err = journal_open_dry(tracing, &journal);

	if (err)
		return err;
	journal->directory_fd = open_directory(directory);
	if (journal->directory_fd < 0)
		return journal->directory_fd;

	err = lock_directory(journal->directory_fd, directory);
	err = err ?: survey_locked(tracing, directory, true, &census);
	/* An instance that is switched off is in nobody's way. */
	err = err < 0 ? err : load_others(journal, directory);
	err = err ?: create_file(journal, directory);
	if (!err)
		*ret = take(journal);
	return err;
}

bool journal_is_dry(const struct journal *journal)
{
	return journal->fd < 0;
}

int journal_settled(struct journal *journal)
{
	struct undo undo __cleanup(undo_clear) = {};
	struct writer entries = {};
	int err;

	if (journal_is_dry(journal))
		return 0;
	err = undo_load(journal->file.text, &undo);
	if (err)
		return err;
	undo_put_given(&entries, &undo, journal->tracing);
	err = append(journal, &entries);
	flock(journal->directory_fd, LOCK_UN);
	return err;
}

int journal_close(struct journal *journal)
{
	struct journal *guarded __cleanup(journal_release) = journal;
	int err;

	if (!guarded || journal_is_dry(journal))
		return 0;
	err = lock_directory(journal->directory_fd, journal->file.text) ?:
		      play_back(journal->tracing, journal->file.text, false);
	return err > 0 ? refuse_busy() : err;
}

static int add_entry(struct journal *journal, enum undo_action action, const char *path,
		     const char *value)
{
	struct writer entry = {};

	if (journal_is_dry(journal))
		return 0;
	undo_put_entry(&entry, action, path, value);
	return append(journal, &entry);
}

int journal_make_instance(struct journal *journal, const char *path)
{
	struct tracing_path full = tracing_full_path(journal->tracing, path);
	int err;

	if (journal_is_dry(journal)) {
		printf("mkdir %s\n", full.text);
		return 0;
	}
	if (tracing_has(journal->tracing, path))
		return log_fail(-EEXIST, "%s is in the way\nrun inlay again", full.text);
	err = add_entry(journal, UNDO_RMDIR, path, "");
	if (!err && mkdir(full.text, 0750))
		return log_errno("cannot create %s", full.text);
	return err;
}

/* The value that another living inlay will give back to @path, or NULL. */
static const char *held_value(const struct journal *journal, const char *path)
{
	const char *value = NULL;

	for (size_t i = 0; !value && i < journal->nr_others; i++)
		value = undo_original(&journal->others[i], path);
	return value;
}

int journal_save(struct journal *journal, const char *path)
{
	const char *held = held_value(journal, path);
	char *value __cleanup(memory_release) = NULL;
	int err;

	/* The present value is that inlay's own, and would stay for good if it ended first. */
	if (held)
		return add_entry(journal, UNDO_SET, path, held);
	err = setting_read(journal->tracing, path, &value);
	if (err)
		return log_fail(err, "cannot read %s: %s",
				tracing_full_path(journal->tracing, path).text, strerror(-err));
	return add_entry(journal, UNDO_SET, path, value);
}

int journal_forget(struct journal *journal)
{
	if (!journal_is_dry(journal) && ftruncate(journal->fd, journal->last_entry))
		return log_errno("cannot write %s", journal->file.text);
	return 0;
}

int journal_clear_later(struct journal *journal, const char *path)
{
	return add_entry(journal, UNDO_CLEAR, path, "");
}

static void print_write(const char *file, const char *value)
{
	fputs("echo '", stdout);
	for (; *value; value++)
		putchar(*value == '\n' ? ' ' : *value);
	printf("' > %s\n", file);
}

static const char *remedy_for(int err)
{
	if (err == -EBUSY)
		return "\nanother program has this buffer open: find it with fuser, and end it";
	if (err == -ENOMEM)
		return "\nask for a smaller buffer with -m";
	if (err == -ENOSPC)
		return "\nthe kernel has as many users of function_graph as it can take";
	return "";
}

int journal_write(struct journal *journal, const char *path, const char *value)
{
	struct tracing_path full = tracing_full_path(journal->tracing, path);
	int err;

	if (journal_is_dry(journal)) {
		print_write(full.text, value);
		return 0;
	}
	log_debug("writing \"%s\" to %s", value, path);
	err = tracing_write(journal->tracing, path, value);
	if (err)
		return log_fail(-EIO, "cannot write \"%.*s\" to %s: %s%s",
				(int)strcspn(value, "\n"), value, full.text, strerror(-err),
				remedy_for(err));
	return 0;
}

int journal_set(struct journal *journal, const char *path, const char *value)
{
	/* A list of tasks grows during a run, so it is saved in any case. */
	if (!setting_lists_tasks(path) && setting_is(journal->tracing, path, value))
		return 0;
	return journal_save(journal, path) ?: journal_write(journal, path, value);
}

bool journal_is_held(const struct journal *journal, const char *path)
{
	return held_value(journal, path);
}
