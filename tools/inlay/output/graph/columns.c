// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/columns.h"

#include "util/clock.h"
#include "util/text/escape.h"

#define DURATION_WIDTH 14
#define FULL_DIGITS_BELOW_NS 10000000
/* Wider than the kernel's 14, which cuts names at 7 bytes. */
#define TASK_WIDTH 22

void column_layout_init(struct column_layout *layout, const struct graph_style *style,
			const struct trace_info *info)
{
	*layout = (struct column_layout){ .verbose = style->verbose, .cpu_width = 1 };
	for (unsigned int limit = 10; limit < info->nr_cpus && layout->cpu_width < 4; limit *= 10)
		layout->cpu_width++;
}

void columns_print_header(struct writer *out, const struct column_layout *layout)
{
	writer_str(out, "# tracer: function_graph\n#\n");
	if (layout->verbose)
		writer_str(
			out,
			"#     TIME           CPU        TASK/PID          FLAGS    DURATION                  FUNCTION CALLS\n"
			"#      |             |           |    |           |||||     |   |                     |   |   |   |\n");
	else
		writer_str(out, "# CPU  DURATION                  FUNCTION CALLS\n"
				"# |     |   |                     |   |   |   |\n");
}

static void print_cpu(struct writer *out, const struct column_layout *layout, unsigned int cpu)
{
	writer_padded(out, cpu, layout->cpu_width + 1, ' ');
	writer_str(out, ") ");
}

static void print_task(struct writer *out, const char *comm, int pid, size_t width)
{
	char number[16];
	size_t len, padding;

	comm = comm ?: "<...>";
	len = strlen(comm) + snprintf(number, sizeof(number), "-%d", max(pid, 0));
	padding = width - min(len, width);
	writer_repeat(out, ' ', padding / 2);
	escape_terminal(out, comm, strlen(comm));
	writer_str(out, number);
	writer_repeat(out, ' ', padding - padding / 2);
}

void columns_print_banner(struct writer *out, const struct column_layout *layout, unsigned int cpu,
			  const char *previous_comm, int previous_pid, const char *comm, int pid)
{
	static const char rule[] = " ------------------------------------------\n";

	writer_str(out, rule);
	print_cpu(out, layout, cpu);
	print_task(out, previous_comm, previous_pid, DURATION_WIDTH);
	writer_str(out, " => ");
	print_task(out, comm, pid, DURATION_WIDTH);
	writer_char(out, '\n');
	writer_str(out, rule);
	writer_char(out, '\n');
}

/* Three bits of @state, as a number from 0 to 7. */
static unsigned int gather(uint32_t state, uint32_t one, uint32_t two, uint32_t four)
{
	return (state & one ? 1 : 0) + (state & two ? 2 : 0) + (state & four ? 4 : 0);
}

static void print_flags(struct writer *out, uint32_t state)
{
	unsigned int off = gather(state, COMMON_FLAG_IRQS_OFF, COMMON_FLAG_BH_OFF, 0);
	unsigned int resched = gather(state, COMMON_FLAG_NEED_RESCHED, COMMON_FLAG_PREEMPT_RESCHED,
				      COMMON_FLAG_NEED_RESCHED_LAZY);
	unsigned int context = gather(state, COMMON_FLAG_HARDIRQ, COMMON_FLAG_SOFTIRQ,
				      COMMON_FLAG_NMI);

	writer_char(out, ".dbD"[off]);
	writer_char(out, ".npNlbLB"[resched]);
	writer_char(out, ".hsHzZzZ"[context]);
	writer_char(out, ".123456789abcdef"[state >> 8 & 15]);
	writer_char(out, ".123456789abcdef"[state >> 12 & 15]);
}

static void make_columns(struct columns *columns, const struct column_layout *layout,
			 const struct event *event)
{
	struct writer *text = &columns->text;

	if (layout->verbose) {
		writer_padded(text, event->time_ns / NSEC_PER_SEC, 5, ' ');
		writer_char(text, '.');
		writer_padded(text, event->time_ns % NSEC_PER_SEC, 9, '0');
		writer_str(text, " |  ");
	}
	print_cpu(text, layout, event->cpu);
	if (layout->verbose) {
		print_task(text, event->comm, event->pid, TASK_WIDTH);
		writer_str(text, " |  ");
		print_flags(text, event->cpu_state);
		writer_str(text, " | ");
	}
	columns->split = text->len;
	columns->duration_width = DURATION_WIDTH;
	writer_str(text, "|  ");
}

static void copy_columns(struct columns *columns, struct column_layout *layout,
			 const struct event *event)
{
	const struct event_line *line = event->line;
	uint32_t width = line->duration.end - line->duration.start;
	uint32_t before = width ? line->duration.start : line->indent.start;
	uint32_t after = width ? line->duration.end : line->indent.start;

	if (!(event->flags & EVENT_HAS_DURATION))
		layout->blank_width = width;
	escape_terminal(&columns->text, line->data, before);
	columns->split = columns->text.len;
	columns->duration_width = width ? layout->blank_width ?: width : 0;
	escape_terminal(&columns->text, line->data + after, line->indent.start - after);
}

void columns_take(struct columns *columns, struct column_layout *layout, const struct event *event)
{
	/* A comment from binary input has a line, but that is its text alone. */
	bool has_columns = event->line && event->line->head.end;

	if (!has_columns && !layout->verbose && columns->text.len && columns->cpu == event->cpu)
		return;
	columns->text.len = 0;
	columns->cpu = event->cpu;
	if (has_columns)
		copy_columns(columns, layout, event);
	else
		make_columns(columns, layout, event);
}

static void print_before(struct writer *out, const struct columns *columns)
{
	writer_bytes(out, columns->text.data, columns->split);
}

static void print_after(struct writer *out, const struct columns *columns, int indent)
{
	if (columns->text.len > columns->split)
		writer_bytes(out, columns->text.data + columns->split,
			     columns->text.len - columns->split);
	writer_repeat(out, ' ', 2 * max(indent, 0));
}

/* Prints all columns, with the duration blank. Returns where that lies, or NULL after an error. */
static char *print_all(struct writer *out, const struct columns *columns, int indent)
{
	size_t len = columns->text.len, split = columns->split, width = columns->duration_width;
	size_t total = len + width + 2 * (size_t)max(indent, 0);
	char *room = writer_reserve(out, total);

	if (!room)
		return NULL;
	out->len += total;
	memset(room, ' ', total);
	if (len) {
		memcpy(room, columns->text.data, split);
		memcpy(room + split + width, columns->text.data + split, len - split);
	}
	return room + split;
}

void columns_print_blank(struct writer *out, const struct columns *columns, int indent)
{
	print_all(out, columns, indent);
}

static char mark_of(uint64_t ns)
{
	const char *mark = " +!#*@$";

	for (uint64_t limit = 10 * NSEC_PER_USEC; ns > limit && mark[1]; limit *= 10)
		mark++;
	return *mark;
}

/* Microseconds, with decimals as long as that makes no more than seven digits. Fills from the end. */
static char *spell_duration(char *end, uint64_t ns)
{
	static const char unit[] = { ' ', 'u', 's', ' ' };
	int decimals = 3;

	for (; ns >= FULL_DIGITS_BELOW_NS && decimals; decimals--)
		ns /= 10;
	end = memcpy(end - sizeof(unit), unit, sizeof(unit));
	for (int digits = 0; ns || digits <= decimals; digits++, ns /= 10) {
		if (digits == decimals && decimals)
			*--end = '.';
		*--end = '0' + ns % 10;
	}
	return end;
}

/* The same for under 10 ms, which is nearly all, straight into a blank column. */
static void fill_duration(char *field, uint32_t ns)
{
	uint32_t us = ns / 1000, rest = ns % 1000;
	char *point = field + 1 + (us >= 10) + (us >= 100) + (us >= 1000);

	memcpy(point, ".000 us", sizeof(".000 us") - 1);
	point[1] = '0' + rest / 100;
	point[2] = '0' + rest / 10 % 10;
	point[3] = '0' + rest % 10;
	for (; point > field; us /= 10)
		*--point = '0' + us % 10;
}

static noinline void print_any_time(struct writer *out, const struct columns *columns, int64_t ns,
				    char mark, int indent)
{
	/* trace-cmd's column is wider than the kernel's, and has its room in front. */
	size_t width = min(columns->duration_width, (uint32_t)DURATION_WIDTH);
	size_t margin = columns->duration_width - width, len;
	char buffer[32], *end = buffer + sizeof(buffer),
			 *text = spell_duration(end, max(ns, (int64_t)0));
	char *field;

	*--text = ' ';
	*--text = mark ?: mark_of(max(ns, (int64_t)0));
	len = width ? end - text : 0;
	if (len > width) {
		print_before(out, columns);
		writer_repeat(out, ' ', margin);
		writer_bytes(out, text, len);
		print_after(out, columns, indent);
	} else if ((field = print_all(out, columns, indent))) {
		memcpy(field + margin, text, len);
	}
}

void columns_print_time(struct writer *out, const struct columns *columns, int64_t ns, char mark,
			int indent)
{
	char *field;

	if (ns < 0 || ns >= FULL_DIGITS_BELOW_NS || columns->duration_width != DURATION_WIDTH) {
		print_any_time(out, columns, ns, mark, indent);
	} else if ((field = print_all(out, columns, indent))) {
		field[0] = mark ?: mark_of(ns);
		fill_duration(field + 2, ns);
	}
}

void columns_print_copy(struct writer *out, const struct columns *columns,
			const struct event_line *line, int indent)
{
	print_before(out, columns);
	escape_terminal(out, line->data + line->duration.start,
			line->duration.end - line->duration.start);
	print_after(out, columns, indent);
}
