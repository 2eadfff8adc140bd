// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/commands.h"
#include "output/flame/notes.h"
#include "session/provenance.h"
#include "session/stacks.h"
#include "util/io/outfile.h"
#include "util/log.h"
#include "util/text/units.h"

#define MIN_WIDTH 200
#define MAX_WIDTH 100000

struct flame_settings {
	const char *output;
	struct flame_config config;
};

static int parse_width(void *field, const char *value)
{
	uint64_t *width = field;

	return parse_uint(value, width) || *width < MIN_WIDTH || *width > MAX_WIDTH ? -EINVAL : 0;
}

#define FIELD(name) offsetof(struct flame_settings, name)

static const struct option_spec flame_options[] = {
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output),
	  "write the SVG to FILE, not to standard output" },
	{ 0, "title", "TEXT", OPTION_STRING, FIELD(config.page.title), "the picture's title" },
	{ 0, "width", "200..100000", OPTION_CUSTOM, FIELD(config.page.width),
	  "in pixels (default: 1200, and more in a wider window)", parse_width },
	{ 0, "min-width", "PIXELS", OPTION_REAL, FIELD(config.page.min_width),
	  "leave out thinner frames (default: keep what fits in 4 MB)" },
	{ 0, "inverted", NULL, OPTION_FLAG, FIELD(config.page.inverted),
	  "let the stacks hang down from the top" },
	{ 0, "reverse", NULL, OPTION_FLAG, FIELD(config.reverse),
	  "merge the stacks from the innermost frame, to see its callers" },
	{ 0, "color-by", "auto|origin|function|bottleneck", OPTION_CHOICE, FIELD(config.coloring),
	  "the colouring to start with" },
	{},
};

static void flame_settings_clear(struct flame_settings *flame)
{
	strlist_clear(&flame->config.page.warnings);
}

static int fail_empty(const struct view *view, const struct tree *tree)
{
	const char *why = "no call is selected";

	if (tree->config.weight == WEIGHT_SAMPLES)
		why = "no stack has a count above zero";
	else if (tree->top->total_calls)
		why = "no time is left in the selected calls; --weight=calls shows them";
	return log_fail(-ENODATA, "%s: nothing to draw: %s", view->source->info.name, why);
}

static int draw(struct writer *out, const struct view *view, const struct tree *tree,
		struct flame_config *config)
{
	const struct provenance run = view_provenance(view);

	if (!tree_total(tree, tree->top))
		return fail_empty(view, tree);
	return flame_add_notes(config, tree, &run) ?: flame_write(out, tree, config);
}

static int summarize(const struct view *view, const struct tree *tree)
{
	if (tree->config.weight != WEIGHT_SAMPLES)
		return view_summarize(view);
	log_note("%.15g samples in %zu distinct frame%s",
		 (double)tree->top->total_ns / (double)tree->scale, tree->nr_nodes - 1,
		 plural(tree->nr_nodes - 1));
	return 0;
}

static int run_flame(const struct command *command, int argc, char **argv)
{
	struct flame_settings flame __cleanup(
		flame_settings_clear) = { .config.page.min_width = -1 };
	struct settings settings __cleanup(settings_clear) = {};
	struct outfile out __cleanup(outfile_discard) = {};
	struct view view __cleanup(view_close) = {};
	struct tree *tree __cleanup(tree_release) = NULL;
	struct tree_config stacks = {};
	const struct option_group groups[] = {
		{ "The picture", flame_options, &flame },
		{ "Stacks", stacks_options, &stacks },
		VIEW_OPTION_GROUPS(&settings),
		{},
	};
	int err = settings_parse(&settings, command, groups, argc, argv);

	/* The output first: a wrong path must not cost a live run. */
	err = err ?: view_open_output(&out, flame.output, &settings);
	if (err)
		return err;
	if (isatty(out.writer.fd) && !settings.list_functions && !settings.dry_run)
		return usage_error(command, "an SVG is not for a terminal: give -o FILE");

	err = view_open(&view, command, &settings,
			stacks_needs(&stacks) | VIEW_SOURCES | VIEW_FOLDED);
	if (err || !view.source)
		return err;

	err = stacks_read(&view, &stacks, &tree);
	err = err ?: draw(&out.writer, &view, tree, &flame.config);
	err = err ?: outfile_commit(&out);
	return err ?: summarize(&view, tree);
}

const struct command cmd_flame = {
	.name = "flame",
	.summary = "draw a flame graph, as one self-contained SVG",
	.usage = "[-o FILE] [OPTION...] FILE\n"
		 "[-o FILE] [OPTION...] -- COMMAND\n",
	.examples = "inlay flame -o kernel.svg -- ./workload\n"
		    "inlay flame -o true.svg --overhead=subtract --sleep=drop inlay.dat\n"
		    "inlay flame -o perf.svg --reverse --inverted perf.folded\n",
	.run = run_flame,
};
