// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/commands.h"
#include "output/export/export.h"
#include "session/provenance.h"
#include "session/stacks.h"
#include "util/io/outfile.h"
#include "util/log.h"

enum export_format {
	EXPORT_UNSET = -1,
	EXPORT_PERFETTO,
	EXPORT_CALLGRIND,
	EXPORT_PPROF,
};

struct export_options {
	enum export_format format;
	const char *output;
	struct tree_config tree;
};

static const struct option_spec export_options[] = {
	{ 0, "format", "perfetto|callgrind|pprof", OPTION_CHOICE,
	  offsetof(struct export_options, format), "the viewer to write for; required" },
	{ 'o', "output", "FILE", OPTION_STRING, offsetof(struct export_options, output),
	  "write to FILE, not to standard output" },
	{},
};

static int open_output(const struct command *command, const struct export_options *options,
		       const struct settings *settings, struct outfile *out)
{
	int err;

	if (options->format == EXPORT_UNSET)
		return usage_error(command, "choose a --format: perfetto, callgrind or pprof");
	if (options->format == EXPORT_PERFETTO && (options->tree.weight || options->tree.root))
		return usage_error(command, "a timeline has no stacks for --weight and --root");

	err = view_open_output(out, options->output, settings);
	if (!err && options->format == EXPORT_PPROF && isatty(out->writer.fd))
		return usage_error(command, "pprof's format is binary, and no use on a terminal: "
					    "name a file with -o, or redirect the output");
	return err;
}

static int add_notes(const struct view *view, struct strlist *notes)
{
	struct provenance run = view_provenance(view);
	bool timed = run.info->content & TRACE_HAS_DURATION;

	return provenance_conditions(&run, timed, notes) ?: provenance_faults(&run, timed, notes);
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

static int export_timeline(struct view *view, struct writer *out, struct export_about *about)
{
	const struct settings *settings = view->settings;
	struct perfetto *perfetto __cleanup(perfetto_release) = NULL;
	struct timeline *timeline __cleanup(timeline_release) = NULL;
	bool shortened = settings->overhead == OVERHEAD_SUBTRACT || settings->irqs != IRQS_KEEP ||
			 settings->sleep != SLEEP_KEEP;
	int err = perfetto_new(out, &perfetto);

	err = err ?: timeline_new(about->info, shortened, perfetto_output(perfetto), &timeline);
	err = err ?: view_run(view, timeline_sink(timeline));
	err = err ?: add_notes(view, &about->notes);
	err = err ?: perfetto_finish(perfetto, about);
	if (!err && view->stats.nr_calls)
		explain_timeline(about->info);
	return err;
}

static int export_stacks(struct view *view, const struct export_options *options,
			 struct writer *out, struct export_about *about)
{
	struct tree *tree __cleanup(tree_release) = NULL;
	int err = stacks_read(view, &options->tree, &tree);

	err = err ?: add_notes(view, &about->notes);
	if (err)
		return err;
	if (options->format == EXPORT_CALLGRIND)
		return callgrind_write(out, tree, about);
	return pprof_write(out, tree, about);
}

static int export_view(struct view *view, const struct export_options *options, struct writer *out)
{
	struct export_about about = { .info = &view->source->info };
	int err;

	if (options->format == EXPORT_PERFETTO)
		err = export_timeline(view, out, &about);
	else
		err = export_stacks(view, options, out, &about);
	strlist_clear(&about.notes);
	return err;
}

static int run_export(const struct command *command, int argc, char **argv)
{
	struct settings settings __cleanup(settings_clear) = {};
	struct outfile out __cleanup(outfile_discard) = {};
	struct view view __cleanup(view_close) = {};
	struct export_options options = { .format = EXPORT_UNSET, .tree.positions = true };
	const struct option_group groups[] = {
		{ "Output", export_options, &options },
		{ "Stacks, for callgrind and pprof", stacks_options, &options.tree },
		VIEW_OPTION_GROUPS(&settings),
		{},
	};
	unsigned int needs = VIEW_TIMES | VIEW_SOURCES;
	int err = settings_parse(&settings, command, groups, argc, argv);

	if (options.format == EXPORT_PERFETTO)
		needs |= VIEW_AS_IT_COMES;
	err = err ?: open_output(command, &options, &settings, &out);
	err = err ?: view_open(&view, command, &settings, needs);
	if (err || !view.source)
		return err;

	err = export_view(&view, &options, &out.writer);
	err = err ?: outfile_commit(&out);
	return err ?: view_summarize(&view);
}

const struct command cmd_export = {
	.name = "export",
	.summary = "write a trace for Perfetto, KCachegrind or pprof",
	.usage = "--format=FORMAT [OPTION...] FILE\n"
		 "--format=FORMAT [OPTION...] -- COMMAND\n",
	.examples = "inlay export --format=perfetto -o timeline.json -- ./workload\n"
		    "inlay export --format=callgrind -o callgrind.out.kernel inlay.dat\n"
		    "inlay export --format=pprof -o kernel.pb.gz -k vmlinux trace.txt\n",
	.run = run_export,
};
