// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/export.h"

#include "output/export/export.h"
#include "session/stacks.h"
#include "session/view.h"
#include "util/log.h"

static void about_clear(struct export_about *about)
{
	strlist_clear(&about->notes);
}

static int add_notes(const struct session *session, struct strlist *notes)
{
	struct provenance run = session_provenance(session);
	bool timed = run.info->content & TRACE_HAS_DURATION;

	if (provenance_conditions(&run, timed, notes))
		return -ENOMEM;
	return provenance_faults(&run, timed, notes);
}

static void explain_timeline(const struct trace_info *info)
{
	if (!(info->content & TRACE_HAS_DURATION))
		log_warning("%s has no durations: each call is drawn 1 us long, plus its callees",
			    info->name);
	else if (!(info->content & TRACE_HAS_TIME))
		log_warning("%s has no time column: each task's calls are drawn end to end from 0\n"
			    "for a true timeline, trace with the option funcgraph-abstime",
			    info->name);
}

static int write_timeline(void *context, struct session *session, struct writer *out)
{
	struct export_about about __cleanup(about_clear) = { &session->source->info };
	struct perfetto perfetto __cleanup(perfetto_clear) = {};
	struct sink *timeline __cleanup(timeline_release) = NULL;
	int err;

	perfetto_start(&perfetto, out);
	if (timeline_new(about.info, options_change_times(session->options), &perfetto.output,
			 &timeline))
		return -ENOMEM;
	err = session_run(session, timeline);
	if (err)
		return err;
	if (add_notes(session, &about.notes))
		return -ENOMEM;
	err = perfetto_finish(&perfetto, &about);
	if (!err && session->stats.nr_calls)
		explain_timeline(about.info);
	return err;
}

static int write_stacks(void *context, struct session *session, struct writer *out)
{
	struct export_about about __cleanup(about_clear) = { &session->source->info };
	struct tree *tree __cleanup(tree_release) = NULL;
	const struct export_options *export = context;
	int err = stacks_read(session, &export->stacks, &tree);

	if (err)
		return err;
	if (add_notes(session, &about.notes))
		return -ENOMEM;
	if (export->format == EXPORT_CALLGRIND)
		return callgrind_write(out, tree, &about);
	return pprof_write(out, tree, &about);
}

int export_show(struct export_options *export, struct session_options *options)
{
	struct view view = { .needs = NEEDS_TIMES | NEEDS_SOURCES | NEEDS_SAMPLES,
			     .output = export->output,
			     .write = write_stacks,
			     .context = export };

	export->stacks.positions = true;
	if (export->format == EXPORT_PERFETTO) {
		view.needs |= NEEDS_EARLY_CHECK;
		view.write = write_timeline;
	} else if (export->format == EXPORT_PPROF) {
		view.terminal_error = "pprof's format is binary, and no use on a terminal: "
				      "name a file with -o, or redirect the output\n"
				      "see 'inlay export --help'";
	}
	return view_show(&view, options);
}
