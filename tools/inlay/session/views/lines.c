// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/lines.h"

#include "output/profile/lines.h"
#include "session/lines.h"
#include "session/view.h"
#include "util/log.h"
#include "util/text/suggest.h"

struct listings {
	struct listing *items;
	size_t count, capacity;
};

static void listings_clear(struct listings *listings)
{
	for (size_t i = 0; i < listings->count; i++)
		listing_clear(&listings->items[i]);
	free(listings->items);
}

/* Any function may be the one to show that its file differs. A @name of NULL takes all files. */
static int check_sources(const struct line_profile *profile, struct source_tree *sources,
			 const char *name)
{
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i]->function;
		const struct source_file *file;

		if (function->file && (!name || function->file == name) &&
		    source_tree_get(sources, function->file, function, &file))
			return -ENOMEM;
	}
	return 0;
}

/* A line of another version of its file would only mislead, and is left out. */
static int find_texts(const struct line_profile *profile, struct source_tree *sources,
		      const char **texts)
{
	const struct source_file *file, *differing = NULL, *missing = NULL;
	bool found_any = false;

	if (check_sources(profile, sources, NULL))
		return -ENOMEM;
	for (size_t i = 0; i < profile->nr_rows; i++) {
		struct position position = profile->rows[i]->position;

		if (!position.file)
			continue;
		if (source_tree_get(sources, position.file, NULL, &file))
			return -ENOMEM;
		found_any |= file->path != NULL;
		missing = missing ?: file;
		if (file->difference)
			differing = differing ?: file;
		else
			texts[i] = source_line(file, position.line);
	}
	if (differing)
		source_tree_warn(sources, differing);
	else if (!found_any && missing)
		source_tree_warn(sources, missing);
	return 0;
}

static int write_ranking(const struct lines_options *options, const struct session *session,
			 struct line_profile *profile, struct source_tree *sources,
			 struct writer *out)
{
	const char **texts __cleanup(memory_release) = calloc(profile->nr_rows + 1, sizeof(*texts));
	struct provenance run = session_provenance(session);

	line_profile_sort(profile, options->order);
	if (!texts || find_texts(profile, sources, texts))
		return -ENOMEM;
	if (options->json)
		lines_write_json(out, profile, texts, &run);
	else
		lines_write_table(out, profile, texts);
	return 0;
}

static void explain_no_match(const struct line_profile *profile, const char *input,
			     const char *pattern)
{
	struct suggestion suggestion = { pattern };

	for (size_t i = 0; i < profile->nr_functions; i++)
		suggestion_offer(&suggestion, profile->functions[i]->function->name);
	if (suggestion.best)
		log_warning("%s has no sample in %s; did you mean %s?", input, pattern,
			    suggestion.best);
	else
		log_warning("%s has no sample in %s", input, pattern);
}

static int write_annotated(const struct lines_options *options, const struct session *session,
			   struct line_profile *profile, struct source_tree *sources,
			   struct writer *out)
{
	struct listings listings __cleanup(listings_clear) = {};
	struct provenance run = session_provenance(session);

	line_profile_sort(profile, LINES_BY_POSITION);
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct line_function *function = profile->functions[i];

		if (!line_function_matches(function, options->annotate))
			continue;
		if (function->function->file &&
		    check_sources(profile, sources, function->function->file))
			return -ENOMEM;
		if (array_reserve(&listings.items, &listings.capacity, listings.count + 1) ||
		    listing_init(&listings.items[listings.count++], profile, function, sources))
			return -ENOMEM;
	}
	if (!listings.count)
		explain_no_match(profile, session->source->info.name, options->annotate);
	if (options->json)
		listings_write_json(out, profile, listings.items, listings.count, &run);
	else
		listings_write_table(out, profile, listings.items, listings.count);
	return 0;
}

static int write_lines(void *context, struct session *session, struct writer *out)
{
	struct source_tree *sources __cleanup(source_tree_release) = NULL;
	struct line_profile profile __cleanup(line_profile_clear) = {};
	const struct lines_options *options = context;
	int err;

	if (!session->sampled)
		return log_fail(-ENODATA, "%s has no samples to give to lines",
				session->source->info.name);
	if (!session->symbols)
		return log_fail(-ENOENT, "%s needs debug info\nname the kernel's vmlinux with -k",
				options->annotate ? "--annotate" : "--by line");
	err = source_tree_new(&session->options->source_dirs, session->symbols, &sources);
	if (!err)
		err = lines_read(session, &options->stacks, &profile);
	if (err)
		return err;
	return options->annotate ? write_annotated(options, session, &profile, sources, out) :
				   write_ranking(options, session, &profile, sources, out);
}

int lines_show(const struct lines_options *lines, struct session_options *options)
{
	const struct view view = { .needs = NEEDS_TIMES | NEEDS_SOURCES | NEEDS_SAMPLES,
				   .output = lines->output,
				   .write = write_lines,
				   .context = (void *)lines };

	/* No trace can tell on which line time was spent. */
	options->sample = true;
	return view_show(&view, options);
}
