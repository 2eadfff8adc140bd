// SPDX-License-Identifier: GPL-2.0-only
/* The options of inlay flame. */
#include "cmd/commands.h"
#include "cmd/options/common.h"
#include "session/views/flame.h"
#include "util/text/units.h"

#define MIN_WIDTH 200
#define MAX_WIDTH 100000

static int parse_width(void *field, const char *value)
{
	uint64_t *width = field;

	return parse_uint(value, width) || *width < MIN_WIDTH || *width > MAX_WIDTH ? -EINVAL : 0;
}

#define FIELD(name) offsetof(struct flame_options, name)

static const struct option_spec flame_options[] = {
	{ 'o', "output", "FILE", OPTION_STRING, FIELD(output),
	  "write the SVG to FILE, not to standard output" },
	{ 0, "title", "TEXT", OPTION_STRING, FIELD(picture.page.title), "the picture's title" },
	{ 0, "width", "200..100000", OPTION_CUSTOM, FIELD(picture.page.width),
	  "in pixels (default: 1200, and more in a wider window)", parse_width },
	{ 0, "min-width", "PIXELS", OPTION_REAL, FIELD(picture.page.min_width),
	  "leave out thinner frames (default: keep what fits in 4 MB)" },
	{ 0, "inverted", NULL, OPTION_FLAG, FIELD(picture.page.inverted),
	  "let the stacks hang down from the top" },
	{ 0, "reverse", NULL, OPTION_FLAG, FIELD(picture.reverse),
	  "merge the stacks from the innermost frame, to see its callers" },
	{ 0, "color-by", "auto|origin|function|bottleneck", OPTION_CHOICE, FIELD(picture.coloring),
	  "the colouring to start with" },
	{},
};

static int run(const struct command *command, int argc, char **argv)
{
	struct session_options options __cleanup(options_clear) = {};
	struct flame_options flame = { .picture.page.min_width = -1 };
	const struct option_group groups[] = {
		{ "The picture", flame_options, &flame },
		{ "Stacks", stacks_options, &flame.stacks },
		{ "Sampling", sampling_options, &options },
		VIEW_OPTION_GROUPS(&options),
		{},
	};
	int err = common_options_parse(&options, command, groups, argc, argv);

	if (!err)
		err = check_input(command, &options);
	if (err)
		return err;
	return flame_show(&flame, &options);
}

const struct command cmd_flame = {
	.name = "flame",
	.summary = "draw a flame graph, as one self-contained SVG",
	.usage = "[-o FILE] [OPTION...] FILE\n"
		 "[-o FILE] [OPTION...] -- COMMAND\n",
	.examples = "inlay flame -o kernel.svg -- ./workload\n"
		    "inlay flame -o true.svg --overhead=subtract --sleep=drop inlay.dat\n"
		    "inlay flame -o perf.svg --reverse --inverted perf.folded\n",
	.run = run,
};
