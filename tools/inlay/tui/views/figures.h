/* SPDX-License-Identifier: GPL-2.0-only */
/* The columns of a group of stacks: those of one input, or those of a diff. */
#ifndef INLAY_TUI_VIEWS_FIGURES_H
#define INLAY_TUI_VIEWS_FIGURES_H

#include "analysis/browse/stack_group.h"
#include "tui/screen.h"
#include "tui/settings.h"

#define FIGURE_WIDTH 9
#define SHARE_WIDTH 7

struct group_rank {
	int64_t first, second; /* to sort by, the greatest first */
	int64_t weight; /* how much it deserves to be unfolded */
};

struct group_rank figures_rank(const struct browse_settings *settings,
			       const struct stack_group *group, bool by_self);
void figures_draw_titles(const struct browse_settings *settings, bool by_self);
/* @kind is that of the frames which were measured: in a group of callers, the callee's. */
void figures_draw(const struct browse_settings *settings, const struct stack_group *group,
		  enum frame_kind kind, bool by_self);
/* What a diff says of all the stacks of @group, if anything. */
void figures_draw_mark(const struct browse_settings *settings, const struct stack_group *group);

/* One column. "~" marks a lower bound. */
void figure_draw(enum screen_style style, const char *text, bool is_lower_bound);
void share_draw(double percent);
/* As perf report colours its shares. */
enum screen_style share_style(double percent);

#endif
