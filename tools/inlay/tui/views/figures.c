// SPDX-License-Identifier: GPL-2.0-only
#include "tui/views/figures.h"

#include <ctype.h>
#include <inttypes.h>

#include "analysis/browse/diff_tree.h"
#include "output/diff/words.h"

#define HOT_PERCENT 5
#define WARM_PERCENT 0.5
/* Above any figure of a tree, so that the least certain change outweighs all noise. */
#define CERTAIN_WEIGHT (INT64_C(1) << 62)

enum screen_style share_style(double percent)
{
	if (percent >= HOT_PERCENT)
		return STYLE_HOT;
	return percent >= WARM_PERCENT ? STYLE_WARM : STYLE_PLAIN;
}

void share_draw(double percent)
{
	screen_printf(share_style(percent), "%*.1f%%", SHARE_WIDTH - 1, percent);
}

void figure_draw(enum screen_style style, const char *text, bool is_lower_bound)
{
	screen_printf(style, "%*c%s", max(FIGURE_WIDTH + 1 - (int)strlen(text), 1),
		      is_lower_bound ? '~' : ' ', text);
}

static int64_t figure(const struct browse_settings *settings, const struct stack_group *group,
		      unsigned int offset, bool of_self)
{
	const struct metric_value *value = &group->values[settings->metric + offset];

	return of_self ? value->self : value->total;
}

struct group_rank figures_rank(const struct browse_settings *settings,
			       const struct stack_group *group, bool by_self)
{
	int64_t own = figure(settings, group, 0, by_self), change, certain;

	if (!settings->subject->is_diff)
		return (struct group_rank){ own, 0, own };
	change = figure(settings, group, DIFF_NEW, by_self) - own;
	certain = figure(settings, group, DIFF_CERTAIN, by_self);
	return (struct group_rank){ certain, change,
				    certain ? CERTAIN_WEIGHT + llabs(certain) / 2 :
					      llabs(change) / 2 };
}

void figures_draw_titles(const struct browse_settings *settings, bool by_self)
{
	const struct metric *metric = settings_metric(settings);
	const char *name = metric->unit == UNIT_CALLS || metric->unit == UNIT_EVENTS ? "total" :
										       metric->name;
	char title[FIGURE_WIDTH + 1];

	if (settings->subject->is_diff) {
		figure_draw(STYLE_STRONG, by_self ? "Self base" : "Base", false);
		figure_draw(STYLE_STRONG, by_self ? "Self new" : "New", false);
		figure_draw(STYLE_STRONG, "Change", false);
		figure_draw(STYLE_STRONG, "Certain", false);
		return;
	}
	if (settings->subject->stacks->tree->metrics.items[0].unit == UNIT_CALLS)
		screen_text(STYLE_STRONG, "   Calls");
	snprintf(title, sizeof(title), "%c%.8s", toupper(*name), name + 1);
	figure_draw(STYLE_STRONG, title, false);
	screen_text(STYLE_STRONG, by_self ? "  Self%" : "  Share");
	figure_draw(STYLE_STRONG, "Self", false);
}

static struct quantity format_value(const struct browse_settings *settings, int64_t value)
{
	return format_amount(settings_metric(settings)->unit, settings_amount(settings, value));
}

static void draw_change(const struct browse_settings *settings, enum screen_style style,
			int64_t change)
{
	enum metric_unit unit = settings_metric(settings)->unit;

	figure_draw(style, change ? format_delta(unit, settings_amount(settings, change)).text : "",
		    false);
}

static void draw_diff(const struct browse_settings *settings, const struct stack_group *group,
		      bool by_self)
{
	int64_t base = figure(settings, group, DIFF_BASE, by_self);
	int64_t new = figure(settings, group, DIFF_NEW, by_self);
	int64_t certain = figure(settings, group, DIFF_CERTAIN, by_self);

	figure_draw(STYLE_PLAIN, format_value(settings, base).text, false);
	figure_draw(STYLE_PLAIN, format_value(settings, new).text, false);
	draw_change(settings, certain ? STYLE_PLAIN : STYLE_FAINT, new - base);
	draw_change(settings, certain > 0 ? STYLE_HOT : STYLE_GAIN, certain);
}

static void draw_calls(const struct stack_group *group, enum frame_kind kind)
{
	if (group->nr_frames && (kind == FRAME_TRACED || kind == FRAME_INLINE))
		screen_printf(STYLE_PLAIN, "%8" PRIu64, group->nr_frames);
	else
		screen_printf(STYLE_PLAIN, "%8s", "-");
}

void figures_draw(const struct browse_settings *settings, const struct stack_group *group,
		  enum frame_kind kind, bool by_self)
{
	const struct metric *metric = settings_metric(settings);
	const struct tree *tree = settings->subject->stacks->tree;
	struct metric_value value = group->values[settings->metric];
	int64_t whole = tree->top->values[settings->metric].total;
	double percent =
		whole ? 100.0 * (double)(by_self ? value.self : value.total) / (double)whole : 0;
	bool is_added = kind == FRAME_INLINE || kind == FRAME_UNTRACED;

	if (settings->subject->is_diff) {
		draw_diff(settings, group, by_self);
		return;
	}
	if (tree->metrics.items[0].unit == UNIT_CALLS)
		draw_calls(group, kind);
	figure_draw(STYLE_PLAIN, format_value(settings, value.total).text,
		    metric->sampled ? group->flags & FRAME_PARTIAL :
				      is_added && metric->unit == UNIT_NS);
	share_draw(percent);
	figure_draw(STYLE_PLAIN, value.self ? format_value(settings, value.self).text : "", false);
}

void figures_draw_mark(const struct browse_settings *settings, const struct stack_group *group)
{
	static const char *const words[] = {
		[MARK_NEW] = "new",
		[MARK_REMOVED] = "removed",
		[MARK_NOW_INLINED] = "now inlined",
		[MARK_NO_LONGER_INLINED] = "no longer inlined",
	};
	struct tree_node *const *nodes = settings->subject->stacks->tree->nodes;
	enum stack_mark mark;

	if (!settings->subject->is_diff)
		return;
	mark = diff_tree_mark(nodes[group->nodes[0]]);
	for (uint32_t i = 1; i < group->nr_nodes && mark; i++) {
		if (diff_tree_mark(nodes[group->nodes[i]]) != mark)
			mark = MARK_NONE;
	}
	if (mark)
		screen_printf(STYLE_FAINT, "  (%s)", words[mark]);
}
