// SPDX-License-Identifier: GPL-2.0-only
/* Saving and restoring settings, on a directory of plain files that stands in for tracefs. */
#include "capture/journal/journal.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "capture/journal/old_file.h"
#include "capture/journal/recovery.h"
#include "capture/journal/store.h"
#include "capture/ftrace/conflicts.h"
#include "capture/tracefs/file_value.h"
#include "support/tap.h"
#include "util/io/file.h"
#include "util/io/writer.h"
#include "util/log.h"

static struct tracing *tracing;
static bool instance_is_busy, tracer_is_busy, writes_are_lost;

enum fault {
	FAIL_ONCE,
	FAIL_FROM_THEN_ON,
	DIE,
};

/* Strikes at the call that brings calls_left to 0. */
static enum fault fault;
static unsigned int calls_left;

static bool is_struck(void)
{
	if (!calls_left || --calls_left)
		return false;
	if (fault == DIE)
		_exit(1);
	calls_left = fault == FAIL_FROM_THEN_ON;
	errno = ENOMEM;
	return true;
}

static const char *const instance_files[] = { "trace", "tracing_on", "buffer_size_kb",
					      "trace_marker" };

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the names are libc's. */

/* These stand in for libc's, to act as tracefs does, and to fail. */
int mkdir(const char *path, mode_t mode)
{
	if (is_struck() || mkdirat(AT_FDCWD, path, mode))
		return -1;
	if (symlink("trace", tracing_path("%s/trace_marker", path).text))
		abort();
	for (size_t i = 0; i < ARRAY_SIZE(instance_files); i++)
		close(creat(tracing_path("%s/%s", path, instance_files[i]).text, 0600));
	return 0;
}

int rmdir(const char *path)
{
	if (is_struck())
		return -1;
	if (instance_is_busy && !strstr(path, "-journal")) {
		errno = EBUSY;
		return -1;
	}
	for (size_t i = 0; i < ARRAY_SIZE(instance_files); i++)
		unlink(tracing_path("%s/%s", path, instance_files[i]).text);
	return unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

ssize_t write(int fd, const void *data, size_t len)
{
	if (is_struck())
		return -1;
	if (writes_are_lost)
		return len;
	if (!tracer_is_busy || len != strlen("nop\n") || memcmp(data, "nop\n", len) != 0)
		return syscall(SYS_write, fd, data, len);
	errno = EBUSY;
	return -1;
}

/* Real journals of version 0.1 must not be played back into this directory. */
DIR *opendir(const char *path)
{
	int fd = open(strcmp(path, OLD_FILE_DIRECTORY) ? path : "none", O_RDONLY);

	return fd < 0 ? NULL : fdopendir(fd);
}

int flock(int fd, int operation)
{
	return is_struck() ? -1 : syscall(SYS_flock, fd, operation);
}

/* The pauses between tries. */
int usleep(useconds_t microseconds)
{
	return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* The headers may define open() inline, under either name. */
int open_or_fail(const char *path, int flags) __asm__("open");
int open64_or_fail(const char *path, int flags) __asm__("open64");

int open_or_fail(const char *path, int flags)
{
	return is_struck() ? -1 : syscall(SYS_openat, AT_FDCWD, path, flags, 0600);
}

int open64_or_fail(const char *path, int flags)
{
	return open_or_fail(path, flags);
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
		file_value_read(tracing, cases[i][0], &value);
		is_str(value, cases[i][2], cases[i][0]);
	}
	put("set_event_pid", "");
	ok(!file_value_is(tracing, "set_event_pid", ""), "a PID list is never known to be unset");
}

static struct recovery recovery;

static int reset(void)
{
	recovery_clear(&recovery);
	return recovery_run(tracing, &recovery);
}

static size_t count_instances(void)
{
	glob_t found __cleanup(globfree) = {};

	glob("instances/*", 0, NULL, &found);
	return found.gl_pathc;
}

static void put_first_values(void)
{
	put("depth", "3\n");
	put("set_graph_function", "f\ng\n");
}

static int change(struct journal *journal)
{
	journal_make_instance(journal, tracing_path("instances/inlay-%d", getpid()).text);
	journal_set(journal, "depth", "0");
	journal_set(journal, "depth", "9");
	journal_set(journal, "set_graph_function", "");
	return journal_settle(journal);
}

static struct journal *make_changes(void)
{
	struct journal *journal = NULL;

	put_first_values();
	journal_open(tracing, &journal);
	change(must(journal));
	return journal;
}

static bool is_restored(void)
{
	return file_value_is(tracing, "depth", "3") &&
	       file_value_is(tracing, "set_graph_function", "f\ng") && !count_instances();
}

static void test_close(void)
{
	struct journal *journal = make_changes();

	reset();
	ok(recovery.nr_living == 1 && !recovery.nr_dead && file_value_is(tracing, "depth", "9"),
	   "a living journal is left alone");
	ok(!journal_close(journal) && is_restored(), "closing it restores the first values");
}

static pid_t die_with_changes(void)
{
	pid_t pid = fork();

	if (!pid) {
		make_changes();
		_exit(0);
	}
	waitpid(pid, NULL, 0);
	return pid;
}

static void test_recovery(void)
{
	die_with_changes();
	ok(!is_restored(), "a process that dies leaves its changes");
	ok(!reset() && recovery.nr_dead == 1 && is_restored(), "the next one undoes them");
	reset();
	is_int(recovery.nr_dead, 0, "once");
}

/* Journals are named by process. Returns whether opening and closing one failed. */
static bool fails_to_run(void)
{
	struct journal *journal;
	int status;

	if (!fork())
		_exit(journal_open(tracing, &journal) || journal_close(journal));
	return wait(&status) < 0 || status;
}

static void test_changes_since(void)
{
	die_with_changes();
	put("depth", "7\n");
	ok(!reset() && file_value_is(tracing, "depth", "7"),
	   "recovery leaves alone what somebody has set since");
	put("depth", "3\n");
	ok(is_restored(), "and undoes the rest");

	die_with_changes();
	put("set_graph_function", "h [ext2]\n");
	ok(!reset() && is_restored(), "a module that comes or goes is no such change");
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
	if (journal_open(tracing, &journal))
		_exit(1);
	journal_clear_later(journal, "trace");
	for (size_t i = 0; i < ARRAY_SIZE(changes); i++) {
		put(changes[i][0], changes[i][1]);
		journal_set(journal, changes[i][0], changes[i][2]);
	}
	_exit(journal_settle(journal));
}

/* Compares the values that matter. */
static void recover(const char *want, const char *name)
{
	static const char *const files[] = { "current_tracer", "trace_clock", "trace",
					     "set_ftrace_pid", "set_event",   "depth" };
	struct writer got __cleanup(writer_clear) = {};

	reset();
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		char *now __cleanup(memory_release) = NULL;

		file_value_read(tracing, files[i], &now);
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

	instance_is_busy = true;
	ok(journal_close(journal) == -EBUSY && file_value_is(tracing, "depth", "3"),
	   "a busy instance does not keep the settings from being restored");
	ok(reset() == -EBUSY, "reset fails for it");
	ok(!fails_to_run(), "but another run starts");
	instance_is_busy = false;
	put("depth", "7\n");
	ok(!reset() && !count_instances(), "the next try removes it");
	ok(file_value_is(tracing, "depth", "7"), "and keeps what was set in between");
}

static void test_busy_tracer(void)
{
	struct journal *journal = make_changes();

	put("tracing_on", "1\n");
	put("current_tracer", "nop\n");
	journal_save(journal, "tracing_on");
	journal_set(journal, "current_tracer", "function_graph");
	tracer_is_busy = true;
	ok(journal_close(journal) == -EBUSY && file_value_is(tracing, "tracing_on", "0") &&
		   file_value_is(tracing, "depth", "9"),
	   "a tracer that cannot be replaced stays off, and keeps its filters");
	ok(fails_to_run(), "it keeps another run from starting");
	tracer_is_busy = false;
	ok(!reset() && is_restored() && file_value_is(tracing, "tracing_on", "1") &&
		   file_value_is(tracing, "current_tracer", "nop"),
	   "until the next try");
}

static void die_after_setting(const char *path, const char *value)
{
	struct journal *journal;

	if (fork()) {
		wait(NULL);
		return;
	}
	if (!journal_open(tracing, &journal))
		journal_set(journal, path, value);
	_exit(0);
}

static void test_first_failure_sticks(void)
{
	struct journal *journal = make_changes();

	journal_write(journal, "no/such/file", "1");
	journal_set(journal, "depth", "1");
	ok(journal_error(journal) && file_value_is(tracing, "depth", "9"),
	   "nothing is changed after a failure");
	ok(!journal_close(journal) && is_restored(), "but all is restored");
}

/* As under --force. */
static void test_overlap(void)
{
	struct journal *first = make_changes();

	die_after_setting("depth", "5");
	ok(file_value_is(tracing, "depth", "5") && !journal_close(first) && !reset() &&
		   recovery.nr_dead == 1 && is_restored(),
	   "a run that outlasts another does not bring back that one's values");
}

static void test_growing_list(void)
{
	struct journal *journal = make_changes();

	put("set_ftrace_pid", "1\n");
	journal_set(journal, "set_ftrace_pid", "1");
	put("set_ftrace_pid", "1\n22\n");
	ok(!journal_close(journal) && file_value_is(tracing, "set_ftrace_pid", "1"),
	   "a PID list is restored even if it began with the wanted value");
}

static const char *top_level_use(void)
{
	bool has_bpf_messages;
	const char *use = conflicts_top_level_use(tracing, &has_bpf_messages);

	return use ?: has_bpf_messages ? "messages" : "free";
}

static void test_conflicts(void)
{
	static const char message[] =
		"# tracer: nop\n  sh-1 [000] ..... 1.0: bpf_trace_printk: hi\n\n";
	static const char marker[] = "  sh-1 [000] ..... 1.0: tracing_mark_write: precious\n";

	put("current_tracer", "nop\n");
	put("set_event", BPF_PRINTK_EVENT "\nirq:softirq_entry\n");
	is_str(top_level_use(), "events are enabled in it (see set_event)",
	       "an event is a conflict");
	put("set_event", BPF_PRINTK_EVENT "\n");
	is_str(top_level_use(), "free", "but not the one that loading a BPF program enables");

	mkdirat(AT_FDCWD, "per_cpu", 0700);
	mkdirat(AT_FDCWD, "per_cpu/cpu0", 0700);
	put("per_cpu/cpu0/stats", "entries: 2\n");
	put("trace", message);
	is_str(top_level_use(), "messages", "nor are its messages");
	put("trace", tracing_path("%s%s", message, marker).text);
	is_str(top_level_use(), "it holds data (see trace)", "any other record is");
	put("per_cpu/cpu0/stats", "entries: 0\n");

	put("snapshot", "# tracer: nop\n#\n# * Snapshot is allocated *\n");
	is_str(top_level_use(), "free", "an empty snapshot is no conflict");
	put("snapshot", marker);
	is_str(top_level_use(), "it holds a snapshot (see snapshot)", "one with records is");
}

static void test_bpf_program_loaded_meanwhile(void)
{
	struct journal *journal = make_changes();

	put("set_event", "");
	journal_set(journal, "set_event", "sched:sched_switch");
	put("set_event", "sched:sched_switch\n" BPF_PRINTK_EVENT "\n");
	ok(!journal_close(journal) && file_value_is(tracing, "set_event", BPF_PRINTK_EVENT),
	   "a BPF program that was loaded during a run keeps its event");
}

/* Leaves a dead run's journal with the first @len bytes of @text. */
static void put_journal(const char *text, size_t len)
{
	char *part __cleanup(memory_release) = must(strndup(text, len));

	close(store_create(tracing, 1));
	store_write(tracing, 1, 0, part);
}

static void test_damage(void)
{
	struct writer text __cleanup(writer_clear) = {};
	size_t nr_wrong = 0;

	store_read(tracing, die_with_changes(), &text);
	writer_string(&text);
	reset();
	for (size_t cut = 0; cut <= text.len; cut++) {
		put_journal(text.data, cut);
		put("set_graph_function", "");
		nr_wrong += reset() || !(file_value_is(tracing, "set_graph_function", "") ||
					 file_value_is(tracing, "set_graph_function", "f\ng"));
	}
	ok(!nr_wrong && is_restored(), "a journal cut at any byte restores no half value");

	put_journal("inlay-journal 2 \n", SIZE_MAX);
	ok(reset() == -EINVAL && count_instances() == 1,
	   "one of another version is refused, and kept");
	store_remove(tracing, 1);
}

static void test_long_value(void)
{
	struct writer list __cleanup(writer_clear) = {};

	for (int i = 0; i < 5000; i++)
		writer_printf(&list, "%sjournal@0\\n%d\\", i ? "\n" : "", i);
	put("set_ftrace_filter", writer_string(&list));
	die_after_setting("set_ftrace_filter", "f");
	ok(file_value_is(tracing, "set_ftrace_filter", "f") && !reset() &&
		   file_value_is(tracing, "set_ftrace_filter", list.data),
	   "a long value comes back whole, whatever it holds");
	put("set_ftrace_filter", "");
}

static void test_lost_journal(void)
{
	store_remove(tracing, die_with_changes());
	put("max_graph_depth", "9\n");
	mkdir("instances/inlay-7-mine", 0700);
	instance_is_busy = true;
	ok(!reset() && recovery.nr_living == 1,
	   "without a journal, a run whose instance is open lives");
	instance_is_busy = false;
	ok(reset() && recovery.settings_unknown && file_value_is(tracing, "max_graph_depth", "9"),
	   "the settings of a dead one cannot be known, which is an error");
	ok(count_instances() == 1 && !rmdir("instances/inlay-7-mine"),
	   "its instances go, and no others");
	put("max_graph_depth", "0\n");
}

static void test_verification(void)
{
	struct journal *journal = make_changes();
	int err;

	writes_are_lost = true;
	err = journal_close(journal);
	writes_are_lost = false;
	ok(err == -EBUSY && count_instances() == 1, "a journal stays if a value is not back");
	put_first_values();
	reset();
}

static void test_no_spare_fd(void)
{
	struct rlimit limit = { 64, 64 };
	int status;

	if (!fork()) {
		struct journal *journal = make_changes();

		setrlimit(RLIMIT_NOFILE, &limit);
		while (dup(STDOUT_FILENO) >= 0)
			;
		_exit(!!journal_close(journal));
	}
	ok(wait(&status) > 0 && !status && is_restored(), "a run without a spare fd restores all");
}

static int run(void)
{
	struct journal *journal;
	int err = journal_open(tracing, &journal);

	if (err)
		return err;
	err = change(journal);
	return journal_close(journal) ? -EIO : err;
}

/* Returns whether the job had a call @nr, after it has checked what the job left. */
static bool strike(int (*job)(void), unsigned int nr, unsigned int *nr_wrong)
{
	enum {
		SUCCEEDED,
		FAILED,
		NOT_STRUCK
	};
	int status;

	if (!fork()) {
		int err;

		calls_left = nr;
		err = job();
		_exit(err ? FAILED : calls_left > 1 ? NOT_STRUCK : SUCCEEDED);
	}
	wait(&status);
	if (!WIFEXITED(status) || (WEXITSTATUS(status) == FAILED && reset()) || !is_restored())
		++*nr_wrong;
	return WEXITSTATUS(status) != NOT_STRUCK;
}

static void test_faults(void)
{
	static const char *const names[] = { "fails", "and all after it fail", "is fatal" };

	for (fault = FAIL_ONCE; fault <= DIE; fault++) {
		unsigned int nr_wrong = 0, nr = 0;

		do
			put_first_values();
		while (strike(run, ++nr, &nr_wrong) && nr < 1000);
		ok(!nr_wrong && nr > 40 && nr < 1000,
		   "all is restored, by reset if the run fails, if any of its calls %s",
		   names[fault]);

		nr_wrong = nr = 0;
		do
			die_with_changes();
		while (strike(reset, ++nr, &nr_wrong) && nr < 1000);
		ok(!nr_wrong && nr > 15 && nr < 1000, "and if any of reset's calls %s",
		   names[fault]);
	}
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return unlinkat(AT_FDCWD, path, type == FTW_DP ? AT_REMOVEDIR : 0);
}

int main(void)
{
	char directory[] = "/tmp/inlay-tracefs.XXXXXX";

	log_set_level(LOG_SILENT);
	if (chdir(must(mkdtemp(directory))) || mkdirat(AT_FDCWD, "instances", 0700) ||
	    tracing_open_at(directory, &tracing))
		return 1;
	test_values();
	test_close();
	test_recovery();
	test_changes_since();
	test_top_level();
	test_busy_instance();
	test_busy_tracer();
	test_first_failure_sticks();
	test_overlap();
	test_growing_list();
	test_conflicts();
	test_bpf_program_loaded_meanwhile();
	test_damage();
	test_long_value();
	test_lost_journal();
	test_verification();
	test_no_spare_fd();
	test_faults();
	recovery_clear(&recovery);
	tracing_close(tracing);
	nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	return done_testing();
}
