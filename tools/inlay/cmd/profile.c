// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/commands.h"
#include "output/profile/flat.h"
#include "session/provenance.h"
#include "session/stacks.h"
#include "util/io/outfile.h"
#include "util/log.h"

struct profile_options {
	struct flat_config flat;
	bool json;
	const char *output;
};

/* perf's keys are avg and count, and the titles of the columns work too. */
static int parse_order(void *field, const char *value)
{
	static const struct {
		const char *word;
		enum flat_order order;
	} keys[] = {
		{ "total", SORT_TOTAL }, { "self", SORT_SELF },	  { "avg", SORT_MEAN },
		{ "mean", SORT_MEAN },	 { "p50", SORT_P50 },	  { "p99", SORT_P99 },
		{ "max", SORT_MAX },	 { "count", SORT_CALLS }, { "calls", SORT_CALLS },
		{ "name", SORT_NAME },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcmp(value, keys[i].word) == 0) {
			*(enum flat_order *)field = keys[i].order;
			return 0;
		}
	}
	return -EINVAL;
}

#define FIELD(name) offsetof(struct profile_options, name)

static const struct option_spec profile_options[] = {
	{ 's', "sort", "total|self|avg|p50|p99|max|count|name", OPTION_CUSTOM, FIELD(flat.order),
	  "the order of the rows (default: total)", parse_order },
	{ 0, "by", "function|file|site|task", OPTION_CHOICE, FIELD(flat.by),
	  "what a row stands for (default: function)" },
	{ 0, "callers", "FUNCTION", OPTION_STRING, FIELD(flat.callers_of),
	  "only FUNCTION, with a row for each caller" },
	{ 0, "json", NULL, OPTION_FLAG, FIELD(json), "print JSON, not a table" },
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output),
	  "write to FILE, not to standard output" },
	{},
};

static int check_options(const struct command *command, const struct flat_config *config)
{
	if (config->callers_of && (config->by == BY_FILE || config->by == BY_TASK))
		return usage_error(command, "--callers goes with --by function or --by site; "
					    "to narrow another profile to one function, use -G");
	return 0;
}

static int check_sources(const struct view *view, const struct flat_config *config)
{
	if (view->symbols)
		return 0;
	if (config->by == BY_FILE)
		return log_fail(-ENOENT, "--by file needs debug info\n"
					 "name the traced kernel's vmlinux with -k");
	if (config->by == BY_SITE)
		log_warning("without debug info, all call sites in one caller share a row");
	return 0;
}

static int run_profile(const struct command *command, int argc, char **argv)
{
	struct settings settings __cleanup(settings_clear) = {};
	struct outfile out __cleanup(outfile_discard) = {};
	struct view view __cleanup(view_close) = {};
	struct flat_profile *profile __cleanup(flat_release) = NULL;
	struct profile_options options = {};
	struct provenance run;
	const struct option_group groups[] = {
		{ "Profile", profile_options, &options },
		VIEW_OPTION_GROUPS(&settings),
		{},
	};
	int err = settings_parse(&settings, command, groups, argc, argv);

	err = err ?: check_options(command, &options.flat);
	err = err ?: view_open_output(&out, options.output, &settings);
	/* Only its file tells a static function from another of its name. */
	err = err ?: view_open(&view, command, &settings, VIEW_TIMES | VIEW_SOURCES);
	if (err || !view.source)
		return err;

	err = check_sources(&view, &options.flat);
	err = err ?: flat_new(&options.flat, &profile);
	err = err ?: stacks_read_through(&view, profile->tree, &profile->sink);
	err = err ?: flat_finish(profile);
	if (err)
		return err;

	run = view_provenance(&view);
	if (options.json)
		flat_write_json(&out.writer, profile, &run);
	else
		flat_write_table(&out.writer, profile);
	err = outfile_commit(&out);
	if (err)
		return err;
	if (options.flat.callers_of && !profile->nr_rows)
		log_warning("%s has no call of %s", view.source->info.name,
			    options.flat.callers_of);
	return view_summarize(&view);
}

const struct command cmd_profile = {
	.name = "profile",
	.summary = "print a table of calls and times, by function",
	.usage = "[OPTION...] FILE\n"
		 "[OPTION...] -- COMMAND\n",
	.examples = "inlay profile --sort self --overhead=subtract -- ./workload\n"
		    "inlay profile -k vmlinux --callers _raw_spin_lock --by site trace.txt\n"
		    "inlay profile --by task --json inlay.dat\n",
	.run = run_profile,
};
