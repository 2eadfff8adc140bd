// SPDX-License-Identifier: GPL-2.0-only
#include "output/flame/notes.h"

#include <errno.h>

#include "output/flame/svg.h"
#include "util/containers/intern.h"
#include "util/text/units.h"

#define SEPARATOR " · "

static const char *default_title(const struct tree *tree, const struct provenance *run)
{
	if (tree->config.weight == WEIGHT_SAMPLES)
		return "Flame graph";
	if (tree->config.weight == WEIGHT_CALLS)
		return "Kernel calls";
	return run->sleep == SLEEP_ONLY ? "Kernel time off the CPU" : "Kernel time";
}

static const char *make_subtitle(const struct tree *tree, const struct provenance *run,
				 bool reverse)
{
	struct strlist conditions __cleanup(strlist_clear) = {};
	struct writer text __cleanup(writer_clear) = {};
	double total = (double)tree->top->total_ns / (double)tree->scale;
	bool timed = tree->config.weight == WEIGHT_TIME;

	if (timed)
		writer_printf(&text, "%s in ", format_ns(total).text);
	if (tree->config.weight == WEIGHT_SAMPLES)
		flame_amount_write(&text, total, "sample");
	else
		flame_amount_write(&text, (double)tree->top->total_calls, "traced call");

	if (provenance_conditions(run, timed, &conditions))
		return NULL;
	for (size_t i = 0; i < conditions.count; i++)
		writer_printf(&text, SEPARATOR "%s", conditions.items[i]);
	if (timed && run->stats->nr_unfinished) {
		writer_str(&text, SEPARATOR);
		flame_amount_write(&text, (double)run->stats->nr_unfinished, "call");
		writer_str(&text, " without an exit");
	}
	if (reverse)
		writer_str(&text, SEPARATOR "reversed: each frame is followed by its callers");
	return writer_string(&text) ? intern(text.data) : NULL;
}

int flame_add_notes(struct flame_config *config, const struct tree *tree,
		    const struct provenance *run)
{
	struct flame_page *page = &config->page;

	page->title = page->title ?: default_title(tree, run);
	page->subtitle = make_subtitle(tree, run, config->reverse);
	if (!page->subtitle)
		return -ENOMEM;
	/* Calls without an exit are only in the subtitle: every task that ends leaves some. */
	return provenance_faults(run, false, &page->warnings);
}
