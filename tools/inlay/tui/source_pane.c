// SPDX-License-Identifier: GPL-2.0-only
#include "tui/source_pane.h"

#include <errno.h>

#include "tui/views/figures.h"

/* The one that is shown, if the samples have it. */
static unsigned int sampled_metric(const struct browse_settings *settings)
{
	const struct metric_set *metrics = &settings->subject->lines->metrics;
	int place = metric_named(metrics, settings_metric(settings)->name);

	return place < 0 ? metrics->weight : (unsigned int)place;
}

/* Moves @place to the line of its function that has the most samples, if any has. */
static void go_to_hottest(const struct browse_settings *settings, struct source_place *place)
{
	const struct line_profile *lines = settings->subject->lines;
	const struct function *function = place->function;
	int64_t most = 0;

	for (size_t i = 0; lines && i < lines->nr_rows; i++) {
		const struct line_row *row = lines->rows[i];
		const struct function *owner = row->owner->function;
		int64_t total = row->values[sampled_metric(settings)].total;

		if (owner->source_name == function->source_name && owner->file == function->file &&
		    row->position.file == function->file && total > most) {
			place->position = row->position;
			most = total;
		}
	}
}

int source_pane_locate(struct browser *browser, struct source_view *ret)
{
	const struct outline *outline = browser_outline(browser);
	const struct outline_row *row = outline->cursor;
	struct source_place *place = &ret->place;

	*ret = (struct source_view){};
	if (!row)
		return 0;
	if (!browser->pane.of_callee || !row->function)
		*place = outline->ops->locate(outline, row);
	ret->is_call = place->position.file && place->position.line;
	if (!ret->is_call && row->function) {
		*place = (struct source_place){ row->function,
						{ row->function->file, row->function->line } };
		go_to_hottest(&browser->settings, place);
	}
	if (!place->position.file)
		return 0;
	return source_tree_get(browser->settings.subject->sources, place->position.file,
			       place->function, &ret->file);
}

static void draw_title(const struct browser *browser, const struct source_view *view)
{
	const struct source_place *place = &view->place;

	if (!view->file) {
		screen_text(STYLE_PLAIN, " Source");
		return;
	}
	screen_printf(STYLE_STRONG, " %s:%u", place->position.file, place->position.line);
	if (place->function)
		screen_printf(STYLE_PLAIN, " in %s", place->function->source_name);
	if (place->has_others)
		screen_text(STYLE_PLAIN, ", the heaviest of several calls");
	if (browser->settings.subject->lines && screen_room() > 24)
		screen_printf(STYLE_PLAIN, "%*s", screen_room(), "samples: total, self ");
}

static void draw_share(int64_t value, int64_t whole)
{
	double percent = whole ? 100.0 * (double)value / (double)whole : 0;

	if (value)
		screen_printf(share_style(percent), "%*.*f%%", SHARE_WIDTH - 1,
			      percent < 99.995 ? 2 : 1, percent);
	else
		screen_printf(STYLE_PLAIN, "%*s", SHARE_WIDTH, "");
}

static void draw_samples(const struct browse_settings *settings, const struct source_place *place,
			 unsigned int number)
{
	const struct line_profile *lines = settings->subject->lines;
	unsigned int metric = sampled_metric(settings);
	const struct line_row *row = NULL;

	if (place->function)
		row = line_profile_get(lines, place->function, place->position.file, number);
	draw_share(row ? row->values[metric].total : 0, lines->sums[metric]);
	draw_share(row ? row->values[metric].self : 0, lines->sums[metric]);
}

static void draw_lines(struct browser *browser, const struct source_view *view, int y, int height)
{
	const struct source_file *file = view->file;
	long target = view->place.position.line;
	long start = target - (view->is_call || browser->settings.subject->lines ? height / 2 : 1);
	long first = max(min(start + browser->pane.scroll, (long)file->nr_lines - height + 1), 1L);

	/* Scrolling past an end is not remembered. */
	if (browser->pane.scroll)
		browser->pane.scroll = (int)(first - start);
	for (long number = first; number < first + height && number <= file->nr_lines; number++) {
		bool is_target = number == target;

		screen_line(y++, false);
		if (browser->settings.subject->lines)
			draw_samples(&browser->settings, &view->place, number);
		screen_printf(is_target ? STYLE_STRONG : STYLE_FAINT, "%6ld %c ", number,
			      is_target ? '>' : ' ');
		screen_skip(browser_outline(browser)->shift);
		screen_text(is_target ? STYLE_STRONG : STYLE_PLAIN, source_line(file, number));
	}
}

int source_pane_draw(struct browser *browser, int y, int height)
{
	struct source_view view;

	if (source_pane_locate(browser, &view))
		return -ENOMEM;
	for (int line = height - 1; line >= 0; line--)
		screen_line(y + line, !line);
	draw_title(browser, &view);

	screen_line(++y, false);
	height--;
	if (!view.file) {
		screen_text(STYLE_PLAIN, " No source line is known for this.");
		return 0;
	}
	if (!view.file->path) {
		screen_text(STYLE_PLAIN,
			    " The file was not found. Name the kernel's tree with --source.");
		return 0;
	}
	if (view.file->difference) {
		screen_printf(STYLE_HOT, " This is not the file that was compiled: %s",
			      view.file->difference);
		y++;
		height--;
	}
	draw_lines(browser, &view, y, height);
	return 0;
}
