// SPDX-License-Identifier: GPL-2.0-only
/* The flat profile for people. */
#include <inttypes.h>

#include "analysis/profile/ipc.h"
#include "output/profile/flat.h"
#include "output/profile/sampled.h"
#include "output/words.h"
#include "util/clock.h"
#include "util/text/escape.h"
#include "util/text/units.h"

/* Self and total for each metric, for IPC, calls, and four figures of the durations. */
#define MAX_FLAT_COLUMNS (2 * MAX_METRICS + 7)

struct flat_column {
	enum flat_order figure;
	unsigned int metric; /* its place, for self and total */
	bool is_error; /* of the cost of a call */
	char title[64];
	bool is_ipc;
	int width;
};

static struct quantity format_cell(const struct flat_profile *profile, const struct flat_row *row,
				   const struct flat_column *column)
{
	enum flat_order figure = column->figure;
	uint64_t value = column->is_error ? row->cost_error_ns :
					    flat_figure(row, figure, column->metric);
	struct quantity cell = { "-" };

	if (column->is_ipc)
		return format_ipc(&profile->tree->metrics, row->values, figure == SORT_TOTAL);
	if (!flat_has_figure(row, figure))
		return cell;
	if (figure == SORT_CALLS || (int)column->metric != profile->time)
		snprintf(cell.text, sizeof(cell.text), "%" PRIu64, value);
	else
		snprintf(cell.text, sizeof(cell.text), "%s%llu.%03llu", row->measured ? "" : "~",
			 value / NSEC_PER_USEC, value % NSEC_PER_USEC);
	return cell;
}

static struct flat_column *add_columns(const struct flat_profile *profile, unsigned int metric,
				       struct flat_column *column)
{
	static const struct flat_column kinds[] = {
		{ SORT_SELF, .title = "Self" }, { SORT_TOTAL, .title = "Total" },
		{ SORT_MEAN, .title = "Mean" }, { SORT_P50, .title = "p50" },
		{ SORT_P99, .title = "p99" },	{ SORT_MAX, .title = "Max" },
	};
	bool is_time = (int)metric == profile->time;
	size_t nr_kinds = is_time && profile->joined ? 3 : 2;

	if (is_time && !flat_is_sampled(profile))
		nr_kinds = ARRAY_SIZE(kinds);
	for (size_t i = 0; i < nr_kinds; i++, column++) {
		*column = (struct flat_column){ kinds[i].figure, metric };
		snprintf(column->title, sizeof(column->title), "%.8s (%s)", kinds[i].title,
			 is_time ? "us" : profile->tree->metrics.items[metric].name);
	}
	if (is_time && profile->joined)
		*column++ = (struct flat_column){ SORT_MEAN, metric, true, "+/- (us)" };
	return column;
}

/* Calls, the figures of time, and the self and total of each other metric. Returns how many. */
static size_t choose_columns(const struct flat_profile *profile, struct flat_column *columns)
{
	const struct metric_set *metrics = &profile->tree->metrics;
	struct flat_column *column = columns;

	if (profile->has_calls)
		*column++ = (struct flat_column){ SORT_CALLS, .title = "Calls" };
	if (profile->time >= 0)
		column = add_columns(profile, profile->time, column);
	for_each_metric(m, metrics) {
		if (metrics->items[m].unit != UNIT_CALLS && (int)m != profile->time)
			column = add_columns(profile, m, column);
	}
	if (metrics_have_ipc(metrics)) {
		*column++ = (struct flat_column){ SORT_SELF, .title = "Self (IPC)",
						  .is_ipc = true };
		*column++ = (struct flat_column){ SORT_TOTAL, .title = "Total (IPC)",
						  .is_ipc = true };
	}
	return column - columns;
}

static void write_text(struct writer *out, const char *before, const char *text, const char *after)
{
	writer_str(out, before);
	escape_terminal(out, text, strlen(text));
	writer_str(out, after);
}

static void write_position(struct writer *out, const char *file, unsigned int line)
{
	if (file) {
		write_text(out, " at ", file, ":");
		writer_uint(out, line);
	}
}

static void write_function(struct writer *out, const struct flat_function *form,
			   const struct function *host, bool inferred)
{
	const struct function *function = form->function;
	const char *mark = frame_mark(form->kind, inferred ? FRAME_INFERRED : 0);

	write_text(out, "", function ? function->name : "[unknown]", "");
	if (!function)
		return;
	if (function->module)
		write_text(out, " [", function->module, "]");
	if (form->has_namesake && function->file) {
		write_text(out, " <", function->file, ":");
		writer_printf(out, "%" PRIuPTR ">", function->line);
	}
	if (mark)
		write_text(out, " (", mark, host ? "" : ")");
	if (host)
		write_text(out, " in ", host->name, ")");
}

static void write_label(struct writer *out, const struct flat_config *config,
			const struct flat_row *row)
{
	if (config->by == BY_SITE || config->callers_of) {
		write_function(out, &row->caller, row->host, false);
		write_position(out, row->site.file, row->site.line);
		writer_str(out, " -> ");
	}
	if (row->subject.function)
		write_function(out, &row->subject, NULL, row->inferred);
	else
		write_text(out, "", row->name, "");
	if (row->nr_unfinished)
		writer_printf(out, " (%" PRIu64 " without exit)", row->nr_unfinished);
}

static const char *label_title(const struct flat_config *config)
{
	static const char *const names[] = {
		[BY_FUNCTION] = "Function",
		[BY_FILE] = "File",
		[BY_SITE] = "Caller -> Function",
		[BY_TASK] = "Task",
	};

	return names[config->callers_of ? BY_SITE : config->by];
}

void flat_write_table(struct writer *out, const struct flat_profile *profile)
{
	struct flat_column columns[MAX_FLAT_COLUMNS];
	struct flat_column *end = columns + choose_columns(profile, columns);
	bool bounds = false;

	writer_char(out, '#');
	for (struct flat_column *column = columns; column < end; column++) {
		size_t width = strlen(column->title);

		for (size_t i = 0; i < profile->nr_rows; i++)
			width = max(width,
				    strlen(format_cell(profile, profile->rows[i], column).text));
		column->width = (int)width;
		writer_printf(out, " %*s ", column->width, column->title);
	}
	writer_printf(out, " %s\n", label_title(&profile->config));

	for (size_t i = 0; i < profile->nr_rows; i++) {
		const struct flat_row *row = profile->rows[i];

		writer_char(out, ' ');
		for (const struct flat_column *column = columns; column < end; column++)
			writer_printf(out, " %*s ", column->width,
				      format_cell(profile, row, column).text);
		writer_char(out, ' ');
		write_label(out, &profile->config, row);
		writer_char(out, '\n');
		bounds |= !row->measured;
	}
	if (bounds && profile->time >= 0)
		writer_str(out,
			   "# ~ marks a lower bound: the sum of the traced calls under a frame\n");
	if (metrics_have_ipc(&profile->tree->metrics))
		writer_str(out, IPC_FOOTNOTE);
	if (profile->joined)
		writer_str(
			out,
			"# Calls are from the trace, and times from the samples of an untraced run\n"
			"# Mean is the time on a CPU of one call outside interrupts, +/- for 95% confidence\n");
}
