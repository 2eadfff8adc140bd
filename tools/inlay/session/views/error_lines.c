// SPDX-License-Identifier: GPL-2.0-only
/* Explains each failed call as it ends. JSON is written at once, and text when all are counted. */
#include "session/views/error_lines.h"

#include <inttypes.h>

#include "infer/infer.h"
#include "output/errors/errors.h"
#include "session/views/errors.h"
#include "util/log.h"
#include "util/text/units.h"

struct error_lines {
	struct failed_calls failed;
	struct explainer explainer;
	struct failure_tally tally;
	const struct errors_style *style;
	struct json *json; /* NULL for text */
	uint64_t nr_certain, nr_untold, nr_without_code;
	bool has_inferred;
};

static void error_lines_clear(struct error_lines *view)
{
	failed_calls_clear(&view->failed);
	explainer_clear(&view->explainer);
	failure_tally_clear(&view->tally);
}

static int add_failure(struct failed_calls *failed, const struct task *task,
		       const struct kept_call *call)
{
	struct error_lines *view = container_of(failed, struct error_lines, failed);
	const struct explanation *explanation;
	int err = explain(&view->explainer, call, &explanation);

	if (err)
		return err;
	view->nr_certain += explanation->nr_candidates == 1;
	view->nr_untold += !explanation->nr_candidates;
	view->nr_without_code += explanation->gap == GAP_NO_CODE;
	view->has_inferred |= explanation->is_inferred;
	if (!view->json)
		return failure_tally_add(&view->tally, task, explanation);
	err = errors_json_add(view->json, view->style, task, explanation);
	return err ? err : view->json->out->err;
}

static int print_tally(const struct error_lines *view, struct writer *out)
{
	for (const struct tallied_failure *failure = view->tally.first; failure;
	     failure = failure->next) {
		int err = errors_print_brief(out, view->style, failure);

		if (err)
			return err;
		if (failure->next)
			writer_char(out, '\n');
	}
	return 0;
}

static void explain_missing_code(const struct session *session)
{
	const char *obstacle =
		session->symbols ?
			inference_obstacle(session->symbols) :
			"there is no debug info; name the traced kernel's vmlinux with -k";

	if (obstacle)
		log_warning("only the functions can be told, and not the lines: %s", obstacle);
	else
		log_warning("the machine code of some functions was not found\n"
			    "name their modules with --modules");
}

static int summarize(const struct error_lines *view, const struct session *session)
{
	const struct failed_calls *failed = &view->failed;

	if (!(failed->info->content & TRACE_HAS_RETVAL) && !failed->nr_syscall_results)
		return log_fail(
			-ENODATA,
			"%s has neither return values nor the results of system calls, which --error needs\n"
			"record with -e 'raw_syscalls:*', or on a kernel with CONFIG_FUNCTION_GRAPH_RETVAL",
			failed->info->name);
	if (failed->info->content & TRACE_HAS_RETVAL || failed->count || failed->search.nr_hidden)
		errors_note_missing(&failed->search, failed->count);
	else
		log_note(
			"no system call was seen to fail%s\n"
			"the trace has no results of other functions, so -G must not name one inside a system call",
			failed->search.error == ANY_ERROR ? "" : " with that error");
	if (view->nr_without_code && !(failed->info->content & TRACE_ANNOTATED))
		explain_missing_code(session);
	if (view->has_inferred)
		log_note(
			"the trace has only the results of system calls: all below them is inferred from the calls made");
	if (failed->count)
		log_note("%" PRIu64 " failed call%s: %" PRIu64 " with one line, %" PRIu64
			 " with several, %" PRIu64 " with none",
			 failed->count, plural(failed->count), view->nr_certain,
			 failed->count - view->nr_certain - view->nr_untold, view->nr_untold);
	return 0;
}

int error_lines_print(struct session *session, int error, bool as_json,
		      const struct graph_style *graph_style, struct writer *out)
{
	struct source_tree *sources __cleanup(source_tree_release) = NULL;
	struct errors_style style = { graph_style };
	struct json json = { out };
	struct error_lines view __cleanup(error_lines_clear) = {
		.failed = { { error, session->symbols },
			    &session->source->info,
			    add_failure,
			    session->options->max_failures },
		.explainer = { session->symbols },
		.style = &style,
		.json = as_json ? &json : NULL,
	};
	int err = source_tree_new(&session->options->source_dirs, session->symbols, &sources);

	if (err)
		return err;
	style.sources = view.explainer.sources = sources;
	style.warns = session->options->source_dirs.count;
	if (as_json)
		errors_json_begin(&json);
	err = session_run(session, failed_calls_sink(&view.failed));
	if (err)
		return err;
	if (as_json)
		errors_json_end(&json);
	err = print_tally(&view, out);
	if (!err)
		err = writer_flush(out);
	return err ? err : summarize(&view, session);
}
