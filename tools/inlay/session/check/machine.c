// SPDX-License-Identifier: GPL-2.0-only
#include "session/check/machine.h"

#include "capture/capture.h"
#include "capture/machine.h"
#include "capture/recorder/kallsyms.h"
#include "capture/ftrace/conflicts.h"
#include "capture/ftrace/support.h"
#include "util/log.h"
#include "util/text/escape.h"

#define SUBJECT_WIDTH 15
#define RESULT_WIDTH 9
#define FAILURE_STATUS 2

enum check_result {
	CHECK_OK,
	CHECK_LIMITED, /* inlay works, but shows less */
	CHECK_MISSING,
};

struct checkup {
	struct writer out;
	bool failed;
};

/* The lines after the first are the remedy. */
__printf(4, 5) static void tell(struct checkup *checkup, const char *subject,
				enum check_result result, const char *format, ...)
{
	static const char *const words[] = { "ok", "limited", "MISSING" };
	struct writer text __cleanup(writer_clear) = {};
	struct writer *out = &checkup->out;
	va_list args;

	va_start(args, format);
	writer_vprintf(&text, format, args);
	va_end(args);

	checkup->failed |= result == CHECK_MISSING;
	writer_printf(out, "%-*s%-*s", SUBJECT_WIDTH, subject, RESULT_WIDTH, words[result]);
	for (char *rest = writer_string(&text) ? text.data : NULL, *line;
	     (line = strsep(&rest, "\n"));) {
		escape_terminal(out, line, strlen(line));
		writer_char(out, '\n');
		writer_repeat(out, ' ', rest ? SUBJECT_WIDTH + RESULT_WIDTH : 0);
	}
	/* What is logged on the way then stands next to its line. */
	writer_flush(out);
}

static void require(struct checkup *checkup, const char *subject, const char *problem,
		    const char *otherwise)
{
	tell(checkup, subject, problem ? CHECK_MISSING : CHECK_OK, "%s", problem ?: otherwise);
}

static void tell_feature(struct checkup *checkup, const char *subject, bool present,
			 const char *option, const char *needs)
{
	if (present)
		tell(checkup, subject, CHECK_OK, "%s", option);
	else
		tell(checkup, subject, CHECK_LIMITED, "no %s\nit needs %s", option, needs);
}

static void check_call_sites(struct checkup *checkup, const struct support *support)
{
	if (support->retaddr)
		tell(checkup, "call sites", CHECK_OK, "funcgraph-retaddr");
	else
		tell(checkup, "call sites", CHECK_LIMITED,
		     "no funcgraph-retaddr, so they %s\n"
		     "it needs Linux 6.13 and CONFIG_FUNCTION_GRAPH_RETADDR=y",
		     support->function_in_instance ? "come from a second tracer, which costs more" :
						     "are inferred from the machine code");
}

static int check_other_users(struct checkup *checkup, struct tracing *tracing,
			     const struct support *support)
{
	bool has_bpf_messages = false;
	const char *use = support->graph_in_instance ?
				  NULL :
				  conflicts_top_level_use(tracing, &has_bpf_messages);
	struct graph_users users;
	int err;

	conflicts_find_graph_users(tracing, false, &users);
	err = tracing_check(tracing);
	if (err)
		return err;
	if (use)
		tell(checkup, "other users", CHECK_MISSING,
		     "the top-level buffer is needed, and %s\nclear it, or trace with --force",
		     use);
	else if (*users.running.text)
		tell(checkup, "other users", CHECK_LIMITED,
		     "function_graph is running in %s\n-G and -g cannot be used until it ends",
		     users.running.text);
	else if (has_bpf_messages)
		tell(checkup, "other users", CHECK_LIMITED,
		     "the top-level buffer holds messages of bpf_printk(), which a run discards\n"
		     "save those that you need from %s/trace",
		     tracing_directory(tracing));
	else
		tell(checkup, "other users", CHECK_OK, "none in the way");
	return 0;
}

static int check_tracer(struct checkup *checkup, struct tracing *tracing)
{
	const char *problem = support_tracer_problem(tracing);
	struct support support;
	int err = tracing_check(tracing);

	if (err)
		return err;
	if (problem) {
		require(checkup, "tracer", problem, NULL);
		return 0;
	}
	err = support_probe_alone(tracing, &support);
	if (err)
		return err;

	tell(checkup, "tracer", CHECK_OK, "function_graph, in %s",
	     support.graph_in_instance ? "an instance of its own" : "the top-level buffer");
	check_call_sites(checkup, &support);
	tell_feature(checkup, "return values", support.retval, "funcgraph-retval",
		     "Linux 6.5 and CONFIG_FUNCTION_GRAPH_RETVAL=y");
	tell_feature(checkup, "arguments", support.args, "funcgraph-args",
		     "Linux 6.15 and CONFIG_FUNCTION_TRACE_ARGS=y");
	if (kallsyms_hides_addresses())
		tell(checkup, "addresses", CHECK_LIMITED,
		     "/proc/kallsyms hides them; before Linux 6.5, calls in modules then get no inlined frames\n"
		     "run: sysctl kernel.kptr_restrict=1");
	else
		tell(checkup, "addresses", CHECK_OK, "/proc/kallsyms");
	return check_other_users(checkup, tracing, &support);
}

static int check_tracing(struct checkup *checkup)
{
	struct tracing *tracing __cleanup(tracing_release) = NULL;
	const char *lockdown = tracing_lockdown_problem();
	enum log_level level = log_set_level(LOG_SILENT);
	int err = tracing_open(&tracing);

	log_set_level(level);
	require(checkup, "privileges",
		err && geteuid() ? "live tracing needs root\nrun inlay with sudo" : NULL,
		geteuid() ? "this user may write to tracefs" : "root");
	require(checkup, "lockdown", lockdown, "does not close tracefs");
	require(checkup, "PID namespace", support_pid_problem(), "the initial one");
	if (err && (geteuid() || lockdown))
		return 0;
	if (err) {
		tell(checkup, "tracefs", CHECK_MISSING,
		     "%s\nit needs CONFIG_FTRACE=y and, outside any container: "
		     "mount -t tracefs -o rw nodev /sys/kernel/tracing",
		     strerror(-err));
		return 0;
	}
	tell(checkup, "tracefs", CHECK_OK, "%s",
	     tracing_is_private(tracing) ? "not mounted; inlay uses a mount of its own" :
					   tracing_directory(tracing));
	return check_tracer(checkup, tracing);
}

static int check_debuginfo(struct checkup *checkup, const struct debuginfo_config *config)
{
	struct debuginfo *debuginfo __cleanup(debuginfo_release) = NULL;
	struct trace_info info __cleanup(trace_info_clear) = {};
	struct symbols *symbols __cleanup(symbols_release) = NULL;
	struct symbols_fit fit = {};
	int err = machine_identify(&info);

	if (err)
		return err;
	err = debuginfo_new(config, &debuginfo);
	if (err)
		return err;
	err = capture_open_symbols(debuginfo, config->debuginfod, &info, &symbols);
	if (err == -ENOMEM)
		return err;
	if (symbols)
		symbols_get_fit(symbols, &fit);

	if (fit.path)
		tell(checkup, "debug info", fit.build_id_checked ? CHECK_OK : CHECK_LIMITED,
		     "%s, %s", fit.path,
		     fit.build_id_checked ? "whose build ID matches" :
					    "not shown by a build ID to be of this kernel");
	else
		tell(checkup, "debug info", err ? CHECK_MISSING : CHECK_LIMITED,
		     "none of this kernel, so no inlined functions; inlay record works without\n"
		     "name its vmlinux with -k, or install linux-image-%s-dbg (Debian),\n"
		     "linux-image-%s-dbgsym (Ubuntu) or kernel-debuginfo (Fedora)",
		     info.release, info.release);
	return 0;
}

static void checkup_clear(struct checkup *checkup)
{
	writer_clear(&checkup->out);
}

int check_machine(const struct session_options *options)
{
	struct checkup checkup __cleanup(checkup_clear) = {};
	int err;

	writer_init(&checkup.out, STDOUT_FILENO, "standard output");
	err = check_tracing(&checkup);
	if (err)
		return err;
	err = check_debuginfo(&checkup, &options->debuginfo);
	if (err)
		return err;
	err = writer_flush(&checkup.out);
	if (err)
		return err;
	return checkup.failed ? FAILURE_STATUS : 0;
}
