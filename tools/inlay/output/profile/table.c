// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "output/profile/flat.h"
#include "output/words.h"
#include "util/clock.h"
#include "util/text/escape.h"
#include "util/text/units.h"

enum column {
	COLUMN_CALLS,
	COLUMN_SELF,
	COLUMN_TOTAL,
	COLUMN_MEAN,
	COLUMN_P50,
	COLUMN_P99,
	COLUMN_MAX,
	NR_COLUMNS,
};

static const char *const titles[] = { "Calls",	  "Self (us)", "Total (us)", "Mean (us)",
				      "p50 (us)", "p99 (us)",  "Max (us)" };

static struct quantity format_cell(const struct flat_row *row, enum column column)
{
	const struct moments *moments = &row->durations.moments;
	const struct {
		bool known;
		uint64_t value;
	} cells[] = {
		[COLUMN_CALLS] = { row->calls, row->calls },
		[COLUMN_SELF] = { row->measured, row->self_ns },
		[COLUMN_TOTAL] = { true, row->total_ns },
		[COLUMN_MEAN] = { moments->count, moments_mean(moments) },
		[COLUMN_P50] = { moments->count, row->p50_ns },
		[COLUMN_P99] = { moments->count, row->p99_ns },
		[COLUMN_MAX] = { moments->count, moments->max_ns },
	};
	uint64_t value = cells[column].value;
	struct quantity cell = { "-" };

	if (cells[column].known && column == COLUMN_CALLS)
		snprintf(cell.text, sizeof(cell.text), "%" PRIu64, value);
	else if (cells[column].known)
		snprintf(cell.text, sizeof(cell.text), "%s%llu.%03llu", row->measured ? "" : "~",
			 value / NSEC_PER_USEC, value % NSEC_PER_USEC);
	return cell;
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
	int nr_columns = profile->timed ? NR_COLUMNS : COLUMN_CALLS + 1;
	int widths[NR_COLUMNS];
	bool bounds = false;

	writer_char(out, '#');
	for (int column = 0; column < nr_columns; column++) {
		size_t width = strlen(titles[column]);

		for (size_t i = 0; i < profile->nr_rows; i++)
			width = max(width, strlen(format_cell(profile->rows[i], column).text));
		widths[column] = width;
		writer_printf(out, " %*s ", widths[column], titles[column]);
	}
	writer_printf(out, " %s\n", label_title(&profile->config));

	for (size_t i = 0; i < profile->nr_rows; i++) {
		const struct flat_row *row = profile->rows[i];

		writer_char(out, ' ');
		for (int column = 0; column < nr_columns; column++)
			writer_printf(out, " %*s ", widths[column], format_cell(row, column).text);
		writer_char(out, ' ');
		write_label(out, &profile->config, row);
		writer_char(out, '\n');
		bounds |= !row->measured;
	}
	if (bounds && profile->timed)
		writer_str(out,
			   "# ~ marks a lower bound: the sum of the traced calls under a frame\n");
}
