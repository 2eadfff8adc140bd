// SPDX-License-Identifier: GPL-2.0-only
/* Samples by source line, for people. */
#include <inttypes.h>

#include "analysis/profile/ipc.h"
#include "analysis/profile/tree_samples.h"
#include "output/profile/lines.h"
#include "output/profile/sampled.h"
#include "util/clock.h"
#include "util/text/escape.h"

#define MAX_LINE_COLUMNS 6
#define MAX_HOSTS_SHOWN 8
#define MAX_EXCERPT_LENGTH 100
#define TAB_WIDTH 8

enum line_figure {
	FIGURE_VALUE,
	FIGURE_SHARE, /* of all samples */
	FIGURE_IPC,
};

struct line_column {
	enum line_figure figure;
	unsigned int metric;
	bool total;
	char title[64];
	int width;
};

struct line_table {
	struct writer *out;
	const struct line_profile *profile;
	struct line_column columns[MAX_LINE_COLUMNS];
	size_t nr_columns;
	bool hides_zeros;
};

static void add_column(struct line_table *table, enum line_figure figure, unsigned int metric,
		       bool total)
{
	const struct metric *kind = &table->profile->metrics.items[metric];
	const char *units[] = { [FIGURE_VALUE] = kind->unit == UNIT_NS ? "us" : kind->name,
				[FIGURE_SHARE] = "%",
				[FIGURE_IPC] = "IPC" };
	struct line_column *column = &table->columns[table->nr_columns++];

	*column = (struct line_column){ figure, metric, total };
	snprintf(column->title, sizeof(column->title), "%s (%s)", total ? "Total" : "Self",
		 units[figure]);
	column->width = (int)strlen(column->title);
}

static void add_pair(struct line_table *table, enum line_figure figure, unsigned int metric)
{
	add_column(table, figure, metric, false);
	add_column(table, figure, metric, true);
}

static struct quantity format_cell(const struct line_table *table, const struct line_column *column,
				   const struct line_row *row)
{
	const struct line_profile *profile = table->profile;
	struct metric_value both = row ? row->values[column->metric] : (struct metric_value){};
	uint64_t value = column->total ? both.total : both.self;
	struct quantity cell = {};

	if (!row || (!value && table->hides_zeros))
		return cell;
	if (column->figure == FIGURE_IPC)
		return format_ipc(&profile->metrics, row->values, column->total);
	if (column->figure == FIGURE_SHARE)
		snprintf(cell.text, sizeof(cell.text), "%.2f",
			 value ? 100.0 * value / profile->sums[column->metric] : 0);
	else if (profile->metrics.items[column->metric].unit == UNIT_NS)
		snprintf(cell.text, sizeof(cell.text), "%llu.%03llu", value / NSEC_PER_USEC,
			 value % NSEC_PER_USEC);
	else
		snprintf(cell.text, sizeof(cell.text), "%" PRIu64, value);
	return cell;
}

static void widen(struct line_table *table, const struct line_row *row)
{
	for (size_t i = 0; i < table->nr_columns; i++) {
		struct line_column *column = &table->columns[i];

		column->width = max(column->width,
				    (int)strlen(format_cell(table, column, row).text));
	}
}

static void write_text(struct writer *out, const char *text)
{
	escape_terminal(out, text, strlen(text));
}

static void write_titles(const struct line_table *table)
{
	writer_char(table->out, '#');
	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct line_column *column = &table->columns[i];

		writer_repeat(table->out, ' ', 1 + column->width - strlen(column->title));
		write_text(table->out, column->title);
		writer_char(table->out, ' ');
	}
}

static void write_cells(const struct line_table *table, const struct line_row *row)
{
	writer_char(table->out, ' ');
	for (size_t i = 0; i < table->nr_columns; i++)
		writer_printf(table->out, " %*s ", table->columns[i].width,
			      format_cell(table, &table->columns[i], row).text);
}

static void write_position(struct writer *out, struct position position)
{
	write_text(out, position.file);
	writer_printf(out, ":%u", position.line);
}

static void write_excerpt(struct writer *out, const char *text)
{
	text += strspn(text, " \t");
	if (*text)
		writer_str(out, ":  ");
	for (size_t done = 0; text[done] && done < MAX_EXCERPT_LENGTH;) {
		size_t len = strcspn(text + done, "\t");

		escape_terminal(out, text + done, min(len, MAX_EXCERPT_LENGTH - done));
		done += len;
		if (text[done])
			writer_char(out, ' ');
		done += strspn(text + done, "\t");
	}
}

static void write_label(struct writer *out, const struct line_row *row, const char *text)
{
	writer_char(out, ' ');
	if (row->position.file) {
		write_position(out, row->position);
		writer_str(out, " in ");
	}
	write_text(out, row->owner->function->name);
	if (!row->position.file && row->owner->function->name[0] != '[')
		writer_str(out, " (no line)");
	if (text)
		write_excerpt(out, text);
	writer_char(out, '\n');
}

void lines_write_table(struct writer *out, const struct line_profile *profile,
		       const char *const *texts)
{
	const struct metric_set *metrics = &profile->metrics;
	struct line_table table = { out, profile };

	add_column(&table, FIGURE_SHARE, metrics->weight, false);
	if (metrics->weight != SAMPLED_COUNT)
		add_pair(&table, FIGURE_VALUE, metrics->weight);
	add_pair(&table, FIGURE_VALUE, SAMPLED_COUNT);
	if (metrics_have_ipc(metrics))
		add_column(&table, FIGURE_IPC, SAMPLED_COUNT, false);
	for (size_t i = 0; i < profile->nr_rows; i++)
		widen(&table, profile->rows[i]);

	write_titles(&table);
	writer_str(out, " Line\n");
	for (size_t i = 0; i < profile->nr_rows; i++) {
		write_cells(&table, profile->rows[i]);
		write_label(out, profile->rows[i], texts[i]);
	}
	if (metrics_have_ipc(metrics))
		writer_str(out, IPC_FOOTNOTE);
}

/* The columns before the source would shift its tab stops. */
static void write_source(struct writer *out, const char *text)
{
	for (size_t column = 0; *text;) {
		size_t len = strcspn(text, "\t"), spaces = TAB_WIDTH - (column + len) % TAB_WIDTH;

		escape_terminal(out, text, len);
		text += len;
		if (*text) {
			writer_repeat(out, ' ', spaces);
			column += len + spaces;
			text++;
		}
	}
}

static void write_hosts(struct writer *out, const struct line_function *function)
{
	const struct ordered_map *hosts = &function->hosts;
	size_t nr_shown = min(hosts->count, (size_t)MAX_HOSTS_SHOWN);

	if (!hosts->count)
		return;
	writer_str(out, function->is_outlined ? "# Summed with its copies in " :
						"# Summed over its copies in ");
	for (size_t i = 0; i < nr_shown; i++) {
		writer_str(out, i ? ", " : "");
		write_text(out, hosts->values[i]);
	}
	if (hosts->count > nr_shown)
		writer_printf(out, " and %zu more", hosts->count - nr_shown);
	writer_char(out, '\n');
}

static void write_heading(const struct line_table *table, const struct listing *listing)
{
	const struct function *function = listing->function->function;
	const struct line_profile *profile = table->profile;
	struct metric_value value = listing->function->values[profile->metrics.weight];
	struct metric_value samples = listing->function->values[SAMPLED_COUNT];
	double percent = 100.0 / max(profile->sums[profile->metrics.weight], (int64_t)1);
	struct writer *out = table->out;

	writer_str(out, "# ");
	write_text(out, function->name);
	if (function->file) {
		writer_str(out, " at ");
		write_position(out, (struct position){ function->file, function->line });
	}
	writer_printf(out,
		      ": %" PRId64 " sample%s (%.2f%%), %" PRId64 " of them (%.2f%%) its own\n",
		      samples.total, plural(samples.total), value.total * percent, samples.self,
		      value.self * percent);
	write_hosts(out, listing->function);
	if (listing->file && listing->file->difference) {
		writer_str(out, "# WARNING: the source differs from what was compiled: ");
		write_text(out, listing->file->difference);
		writer_char(out, '\n');
	}
}

static void write_listing(struct line_table *table, const struct listing *listing)
{
	struct writer *out = table->out;

	for (size_t i = 0; i < listing->nr_lines; i++)
		widen(table, listing->lines[i].row);
	write_heading(table, listing);
	write_titles(table);
	writer_str(out, listing->nr_in_definition ? "  Line  Source\n" : " Line\n");
	for (size_t i = 0; i < listing->nr_lines; i++) {
		const struct listing_line *line = &listing->lines[i];

		if (i && i == listing->nr_in_definition)
			writer_str(out, "# The compiler also gives it these lines:\n");
		write_cells(table, line->row);
		if (i < listing->nr_in_definition) {
			writer_printf(out, " %5u%s", line->position.line, *line->text ? "  " : "");
			write_source(out, line->text);
		} else if (line->position.file) {
			writer_char(out, ' ');
			write_position(out, line->position);
			write_excerpt(out, line->text ?: "");
		} else {
			writer_str(out, " (no line)");
		}
		writer_char(out, '\n');
	}
}

void listings_write_table(struct writer *out, const struct line_profile *profile,
			  const struct listing *listings, size_t count)
{
	unsigned int weight = profile->metrics.weight;
	struct line_table table = { out, profile, .hides_zeros = true };

	/* Time is in proportion to the samples, and the source needs the room. */
	add_pair(&table, FIGURE_VALUE,
		 profile->metrics.items[weight].unit == UNIT_NS ? SAMPLED_COUNT : weight);
	for (size_t i = 0; i < count; i++) {
		writer_str(out, i ? "\n" : "");
		write_listing(&table, &listings[i]);
	}
}
