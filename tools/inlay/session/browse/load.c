// SPDX-License-Identifier: GPL-2.0-only
#include "session/browse/load.h"

#include <inttypes.h>

#include "analysis/browse/diff_tree.h"
#include "output/diff/words.h"
#include "session/browse/spikes.h"
#include "session/catch/spikes.h"
#include "session/stacks.h"
#include "session/summary.h"
#include "util/containers/intern.h"
#include "util/log.h"

/* @line is NULL if there was no memory to make it. */
static int add_line(struct strlist *lines, const char *line)
{
	return line ? strlist_add(lines, line) : -ENOMEM;
}

static int note_left_out(struct browse_subject *subject, const struct call_log *log)
{
	uint64_t nr_missing = log->nr_left_out + log->nr_cut;

	if (!nr_missing)
		return 0;
	subject->greeting = intern_printf("Single calls: %" PRIu64 " of %" PRIu64
					  " are left out or cut short. Press = for more.",
					  nr_missing, log->nr_left_out + log->nr_calls);
	return add_line(
		&subject->faults,
		intern_printf("%" PRIu64 " of %" PRIu64 " top-level calls are left out of "
			      "the single calls, and %" PRIu64 " cut short. The first ones "
			      "were kept, and later ones that were the slowest so far. The "
			      "tree and the profile count them all. --max-frames makes room "
			      "for more.",
			      log->nr_left_out, log->nr_left_out + log->nr_calls, log->nr_cut));
}

static int describe_run(struct browse_subject *subject, const struct session *session)
{
	const struct metric_set *metrics = &subject->stacks->tree->metrics;
	bool timed = metric_find(metrics, UNIT_NS) >= 0;
	struct provenance run = session_provenance(session);

	if (provenance_conditions(&run, timed, &subject->notes) ||
	    provenance_faults(&run, timed, &subject->faults))
		return -ENOMEM;
	if (run.samples && subject->calls)
		return strlist_add(
			&subject->notes,
			"the traced time and the single calls are of another run than the "
			"samples, and include the tracer's own cost");
	return 0;
}

static int read_stacks(struct loaded *loaded, struct session *session,
		       const struct tree_config *config)
{
	struct browse_subject *subject = &loaded->subject;
	const struct trace_info *info = &session->source->info;
	struct tree_details *details = &loaded->details;
	struct tree *tree;
	int err = merged_tree_read_details(session, config, details, &tree);

	if (err)
		return err;
	if (stack_index_new(tree, &subject->stacks))
		return -ENOMEM;
	subject->lines = details->lines.metrics.count ? &details->lines : NULL;
	subject->calls = details->calls.slowest ? &details->calls : NULL;
	subject->has_start_times = info->content & TRACE_HAS_TIME;
	subject->has_durations = info->content & TRACE_HAS_DURATION;
	subject->has_cpus = info->content & TRACE_HAS_CPU;
	if (describe_run(subject, session) || note_left_out(subject, &details->calls))
		return -ENOMEM;
	return session_summarize(session);
}

int load_input(struct loaded *loaded, const struct tree_config *config,
	       struct session_options *options)
{
	struct session *session = &loaded->session;
	struct browse_subject *subject = &loaded->subject;
	int err = session_open(session, options,
			       NEEDS_TRACE_OR_SPIKES | stacks_needs(config) | NEEDS_FOLDED |
				       NEEDS_SOURCES);

	if (err || !session->source)
		return err;
	err = source_tree_new(&options->source_dirs, session->symbols, &subject->sources);
	if (err)
		return err;
	subject->title = intern(session->source->info.name);
	if (!subject->title)
		return -ENOMEM;
	if (source_is_watch(session->source))
		return load_spikes(session, &loaded->spikes, subject);
	return read_stacks(loaded, session, config);
}

static int describe_result(struct browse_subject *subject, const struct result *result)
{
	subject->title = intern_printf("%s against %s", result->series[SIDE_NEW].path,
				       result->series[SIDE_BASE].path);
	subject->greeting = format_headline(result);
	if (!subject->title || add_line(&subject->notes, subject->greeting))
		return -ENOMEM;
	for (size_t i = 0; i < result->warnings.count; i++) {
		if (strlist_add(&subject->faults, result->warnings.items[i]))
			return -ENOMEM;
	}
	return strlist_add(&subject->notes,
			   "figures are for one typical run. Certain is the part of a change that "
			   "lies in functions which changed by more than the noise");
}

int load_comparison(struct loaded *loaded, struct diff_options *diff,
		    const struct session_options *options)
{
	struct browse_subject *subject = &loaded->subject;
	const struct result *result;
	struct tree *tree;
	int err = source_tree_new(&options->source_dirs, NULL, &subject->sources);

	if (!err)
		err = diff_judge(diff, options, &loaded->suite);
	if (err)
		return err;
	result = loaded->suite.results;
	if (result->name)
		return log_fail(-EINVAL,
				"browse shows one benchmark at a time\n"
				"name its directories, such as %s/%s and %s/%s",
				options->inputs.items[SIDE_BASE], result->name,
				options->inputs.items[SIDE_NEW], result->name);
	if (result->refusal)
		return -EINVAL;
	err = diff_tree_new(&result->comparison, &tree);
	if (!err)
		err = stack_index_new(tree, &subject->stacks);
	subject->is_diff = true;
	return err ? err : describe_result(subject, result);
}

void loaded_clear(struct loaded *loaded)
{
	strlist_clear(&loaded->subject.notes);
	strlist_clear(&loaded->subject.faults);
	source_tree_free(loaded->subject.sources);
	stack_index_free(loaded->subject.stacks);
	tree_details_clear(&loaded->details);
	free(loaded->spikes.items);
	arena_clear(&loaded->spikes.arena);
	suite_clear(&loaded->suite);
	session_close(&loaded->session);
}
