// SPDX-License-Identifier: GPL-2.0-only
/* Saving and restoring settings, on a directory of plain files that stands in for tracefs. */
#include "capture/journal/journal.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "capture/tracefs/conflicts.h"
#include "capture/tracefs/file_value.h"
#include "support/tap.h"
#include "util/io/file.h"
#include "util/io/writer.h"
#include "util/log.h"

#define JOURNALS "journals"

static struct tracing *tracing;
static bool instance_is_busy, tracer_is_busy;

/* These two stand in for libc's, to fail as tracefs does while a pipe is open. */
int rmdir(const char *path)
{
	errno = EBUSY;
	return instance_is_busy ? -1 : unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the names are libc's. */
ssize_t write(int fd, const void *data, size_t len)
{
	if (!tracer_is_busy || len != strlen("nop\n") || memcmp(data, "nop\n", len) != 0)
		return syscall(SYS_write, fd, data, len);
	errno = EBUSY;
	return -1;
}

static void put_file(const char *path, const char *text, size_t len)
{
	FILE *file = must(fopen(path, "w"));

	fwrite(text, 1, len, file);
	fclose(file);
}

static void put(const char *path, const char *text)
{
	put_file(path, text, strlen(text));
}

static void test_values(void)
{
	static const char *const cases[][3] = {
		{ "trace_clock", "local global [mono] boot\n", "mono" },
		{ "buffer_size_kb", "7 (expanded: 1408)\n", "1408" },
		{ "buffer_size_kb", "1410\n", "1410" },
		{ "buffer_size_kb", "0\n", "1" },
		{ "set_ftrace_pid", "no pid\n", "" },
		{ "set_ftrace_pid", "1\n22\n", "1\n22" },
		{ "set_graph_function", "#### all functions enabled ####\n", "" },
		{ "set_ftrace_filter", "f\ng [ext2]\n:mod:brd\nh:traceoff:unlimited\n",
		  "f\ng\n:mod:brd" },
		{ "set_event", "sched:sched_switch\nirq:softirq_entry\n",
		  "sched:sched_switch\nirq:softirq_entry" },
		{ "filter", "none\n", "0" },
		{ "filter", "prev_pid == 1\n", "prev_pid == 1" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *value __cleanup(memory_release) = NULL;

		put(cases[i][0], cases[i][1]);
		setting_read(tracing, cases[i][0], &value);
		is_str(value, cases[i][2], cases[i][0]);
	}
	put("set_event_pid", "");
	ok(!setting_is(tracing, "set_event_pid", ""), "a PID list is never known to be unset");
}

static struct journal *make_changes(void)
{
	struct journal *journal = NULL;

	put("depth", "3\n");
	put("set_graph_function", "f\ng\n");
	journal_open(tracing, JOURNALS, &journal);
	must(journal);
	journal_set(journal, "depth", "0");
	journal_set(journal, "depth", "9");
	journal_set(journal, "set_graph_function", "");
	journal_make_instance(journal, "instance");
	journal_settled(journal);
	return journal;
}

static bool is_restored(void)
{
	return setting_is(tracing, "depth", "3") &&
	       setting_is(tracing, "set_graph_function", "f\ng") && access("instance", F_OK);
}

static void test_close(void)
{
	struct journal *journal = make_changes();
	struct journal_census census;

	journal_survey(tracing, JOURNALS, true, &census);
	ok(census.nr_living == 1 && !census.nr_stale && setting_is(tracing, "depth", "9"),
	   "a living journal is left alone");
	ok(!journal_close(journal) && is_restored(), "closing it restores the first values");
}

static void die_with_changes(void)
{
	pid_t pid = fork();

	if (!pid) {
		make_changes();
		_exit(0);
	}
	waitpid(pid, NULL, 0);
}

static void test_recovery(void)
{
	struct journal_census census;

	die_with_changes();
	ok(!is_restored(), "a process that dies leaves its changes");
	ok(!journal_survey(tracing, JOURNALS, true, &census) && census.nr_stale == 1 &&
		   is_restored(),
	   "the next one undoes them");
	journal_survey(tracing, JOURNALS, true, &census);
	is_int(census.nr_stale, 0, "once");
}

/* Journals are named by process. Returns whether opening and closing one failed. */
static bool fails_to_run(void)
{
	struct journal *journal;
	int status;

	if (!fork())
		_exit(journal_open(tracing, JOURNALS, &journal) || journal_close(journal));
	return wait(&status) < 0 || status;
}

static void test_changes_since(void)
{
	struct journal_census census;

	die_with_changes();
	put("depth", "7\n");
	ok(!journal_survey(tracing, JOURNALS, true, &census) && setting_is(tracing, "depth", "7"),
	   "recovery leaves alone what somebody has set since");
	put("depth", "3\n");
	ok(is_restored(), "and undoes the rest");

	die_with_changes();
	put("set_graph_function", "h [ext2]\n");
	ok(!journal_survey(tracing, JOURNALS, true, &census) && is_restored(),
	   "a module that comes or goes is no such change");
}

/* As on a kernel that has function_graph in no instance. */
static void die_in_top_level(const char *tracer)
{
	const char *const changes[][3] = {
		{ "tracing_on", "1", "0" },	     { "current_tracer", tracer, "function_graph" },
		{ "trace_clock", "local", "mono" },  { "set_event", "\n", "sched:sched_switch" },
		{ "set_ftrace_pid", "no pid", "5" }, { "depth", "3", "9" },
	};
	struct journal *journal;

	if (fork()) {
		wait(NULL);
		put("set_ftrace_pid", "6\n");
		put("trace", "records\n");
		return;
	}
	if (journal_open(tracing, JOURNALS, &journal) || journal_clear_later(journal, "trace"))
		_exit(1);
	for (size_t i = 0; i < ARRAY_SIZE(changes); i++) {
		put(changes[i][0], changes[i][1]);
		journal_set(journal, changes[i][0], changes[i][2]);
	}
	_exit(journal_settled(journal));
}

/* Compares the values that matter. */
static void recover(const char *want, const char *name)
{
	static const char *const files[] = { "current_tracer", "trace_clock", "trace",
					     "set_ftrace_pid", "set_event",   "depth" };
	struct writer got __cleanup(writer_clear) = {};
	struct journal_census census;

	journal_survey(tracing, JOURNALS, true, &census);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		char *now __cleanup(memory_release) = NULL;

		setting_read(tracing, files[i], &now);
		writer_printf(&got, "%s,", (char *)must(now));
	}
	is_str(writer_string(&got), want, name);
}

/* Lets somebody write @value to @path first. */
static void recover_after(const char *path, const char *value, const char *want, const char *name)
{
	die_in_top_level("nop");
	put(path, value);
	recover(want, name);
}

static void test_top_level(void)
{
	recover_after("tracing_on", "1\n", "nop,local,,,,3,",
		      "a switch and a list of tasks that a run changes are still its own");
	recover_after("current_tracer", "nop\n", "nop,local,,,,3,",
		      "so is a buffer whose tracer was only stopped");
	recover_after("current_tracer", "function\n", "function,mono,records,6,,3,",
		      "one that has another tracer by now keeps it, and its records");
	recover_after("set_event", "irq:softirq_entry\nsched:sched_switch\n",
		      "nop,local,,,irq:softirq_entry,3,", "of the events, only the run's own go");

	die_in_top_level("nop");
	put("set_ftrace_pid", "5\n6\n");
	put("current_tracer", "function\n");
	recover("function,mono,records,,,3,", "a list of tasks that has grown is still the run's");
	die_in_top_level("function");
	put("current_tracer", "nop\n");
	recover("function,local,,,,3,", "to stop the run's tracer does not lose the one before");
	die_in_top_level("function");
	put("current_tracer", "function\n");
	recover("function,mono,records,6,,3,", "to start that one again is to use the buffer");
}

static void test_busy_instance(void)
{
	struct journal *journal = make_changes();
	struct journal_census census;

	instance_is_busy = true;
	ok(journal_close(journal) == -EBUSY && setting_is(tracing, "depth", "3"),
	   "a busy instance does not keep the settings from being restored");
	ok(journal_survey(tracing, JOURNALS, true, &census) == -EBUSY, "reset fails for it");
	ok(!fails_to_run(), "but another run starts");
	instance_is_busy = false;
	put("depth", "7\n");
	ok(!journal_survey(tracing, JOURNALS, true, &census) && access("instance", F_OK),
	   "the next try removes it");
	ok(setting_is(tracing, "depth", "7"), "and keeps what was set in between");
}

static void test_busy_tracer(void)
{
	struct journal *journal = make_changes();
	struct journal_census census;

	put("tracing_on", "1\n");
	put("current_tracer", "nop\n");
	journal_save(journal, "tracing_on");
	journal_set(journal, "current_tracer", "function_graph");
	tracer_is_busy = true;
	ok(journal_close(journal) == -EBUSY && setting_is(tracing, "tracing_on", "0") &&
		   setting_is(tracing, "depth", "9"),
	   "a tracer that cannot be replaced stays off, and keeps its filters");
	ok(fails_to_run(), "it keeps another run from starting");
	tracer_is_busy = false;
	ok(!journal_survey(tracing, JOURNALS, true, &census) && is_restored() &&
		   setting_is(tracing, "tracing_on", "1") &&
		   setting_is(tracing, "current_tracer", "nop"),
	   "until the next try");
}

/* As under --force. */
static void test_overlap(void)
{
	struct journal *first = make_changes();
	struct journal_census census;
	pid_t pid = fork();

	if (!pid) {
		struct journal *second;

		_exit(journal_open(tracing, JOURNALS, &second) ||
		      journal_set(second, "depth", "5"));
	}
	waitpid(pid, NULL, 0);
	ok(setting_is(tracing, "depth", "5") && !journal_close(first) &&
		   !journal_survey(tracing, JOURNALS, true, &census) && census.nr_stale == 1 &&
		   is_restored(),
	   "a run that outlasts another does not bring back that one's values");
}

static void test_growing_list(void)
{
	struct journal *journal = make_changes();

	put("set_ftrace_pid", "1\n");
	journal_set(journal, "set_ftrace_pid", "1");
	put("set_ftrace_pid", "1\n22\n");
	ok(!journal_close(journal) && setting_is(tracing, "set_ftrace_pid", "1"),
	   "a PID list is restored even if it began with the wanted value");
}

static void test_snapshot(void)
{
	put("current_tracer", "nop\n");
	put("set_event", "");
	put("snapshot", "# tracer: nop\n#\n# * Snapshot is allocated *\n");
	ok(!conflicts_top_level_use(tracing), "an empty snapshot is no conflict");
	put("snapshot", "# tracer: nop\n#\n  sh-1 [000] ..... 1.0: tracing_mark_write: precious\n");
	is_str(conflicts_top_level_use(tracing), "it holds a snapshot (see snapshot)",
	       "one with records is");
}

static void test_damage(void)
{
	char *text __cleanup(memory_release) = NULL;
	glob_t files __cleanup(globfree) = {};
	struct journal_census census;
	size_t nr_wrong = 0;
	ssize_t len;

	die_with_changes();
	glob(JOURNALS "/*", 0, NULL, &files);
	len = file_read_all(must(files.gl_pathv[0]), &text);
	must(text);
	for (ssize_t cut = 0; cut <= len; cut++) {
		put_file(files.gl_pathv[0], text, cut);
		put("set_graph_function", "");
		nr_wrong += journal_survey(tracing, JOURNALS, true, &census) ||
			    !(setting_is(tracing, "set_graph_function", "") ||
			      setting_is(tracing, "set_graph_function", "f\ng"));
	}
	ok(!nr_wrong && is_restored(), "a journal cut at any byte restores no half value");

	put(files.gl_pathv[0], "inlay-journal 1 another-boot\nset depth 1\n5\n");
	ok(!journal_survey(tracing, JOURNALS, true, &census) && is_restored(),
	   "one of another boot is dropped");
	put(files.gl_pathv[0], "inlay-journal 2 \n");
	ok(journal_survey(tracing, JOURNALS, true, &census) == -EINVAL &&
		   !access(files.gl_pathv[0], F_OK),
	   "one of another version is refused, and kept");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

int main(void)
{
	char directory[] = "/tmp/inlay-journal.XXXXXX";

	log_set_level(LOG_SILENT);
	if (chdir(must(mkdtemp(directory))) || tracing_open_at(directory, &tracing))
		return 1;
	test_values();
	test_close();
	test_recovery();
	test_changes_since();
	test_top_level();
	test_busy_instance();
	test_busy_tracer();
	test_overlap();
	test_growing_list();
	test_snapshot();
	test_damage();
	tracing_close(tracing);
	nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	return done_testing();
}
