// SPDX-License-Identifier: GPL-2.0-only
/* All of these profilers print empty lines. Under a prefix, such a line shows just the prefix. */
#include "input/stacks/margin.h"

#include "input/lines.h"
#include "input/text/unwrap.h"

/* More than the frames of one stack. */
#define NR_EXAMINED 256
#define MIN_SPACED_LINES 8

static bool is_blank(struct slice line)
{
	return slice_empty(slice_trim(text_strip_ends(line)));
}

/* Whether the lines around @anchor, nearly all there are, start as it does and mostly go on. */
static bool is_bare_prefix(const struct slice *lines, size_t count, size_t anchor,
			   const struct prefix_shape *shape)
{
	size_t nr_with = 0, nr_longer = 0;

	for (size_t i = 0; i < count; i++) {
		struct slice rest = lines[i];

		if (prefix_scan(&rest, shape)) {
			nr_with++;
			nr_longer += !is_blank(rest);
		} else if (i < anchor) {
			nr_with = nr_longer = 0;
		} else {
			break;
		}
	}
	return 4 * nr_with > 3 * count && 2 * nr_longer > nr_with;
}

static bool find_prefix(const struct slice *lines, size_t count, struct prefix_shape *ret)
{
	for (size_t i = 0; i < count; i++) {
		struct slice text = slice_trim(text_strip_ends(lines[i]));
		const char *map = slice_ends(text, "[") ? slice_find(text, "@") : NULL;
		struct prefix_shape shape;

		/* Between bpftrace's stacks there is no empty line. */
		if (map)
			text = slice_trim((struct slice){ text.at, map });
		if (slice_empty(text) || slice_len(text) > MAX_PREFIX_LENGTH)
			continue;
		prefix_shape_of(text, &shape);
		/* Any line starts with a word. Only cat -n puts nothing else before it. */
		if ((shape.marks[strspn(shape.marks, "w")] || is_digit(*text.at)) &&
		    is_bare_prefix(lines, count, i, &shape)) {
			*ret = shape;
			return true;
		}
	}
	return false;
}

static bool is_double_spaced(const struct slice *lines, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (!is_blank(lines[i - 1]) && !is_blank(lines[i]))
			return false;
	}
	return count >= MIN_SPACED_LINES;
}

int margin_find(const struct stream *stream, struct margin *ret)
{
	struct slice lines[NR_EXAMINED];
	size_t count = 0, offset = 0;
	int result = 0;

	while (count < NR_EXAMINED &&
	       (result = lines_next(stream, &offset, count + 1, &lines[count])) > 0)
		count++;
	if (result < 0)
		return result;
	*ret = (struct margin){ .is_double_spaced = is_double_spaced(lines, count) };
	return find_prefix(lines, count, &ret->prefix) || ret->is_double_spaced;
}

int margin_next_line(const struct margin *margin, const struct stream *stream, size_t *offset,
		     uint64_t *number, struct slice *line)
{
	size_t next = *offset;
	int result = lines_next(stream, &next, *number + 1, line);

	if (result <= 0)
		return result;
	if (margin->is_double_spaced && !is_blank(*line)) {
		size_t after = next;
		struct slice spacer;

		result = lines_next(stream, &after, *number + 2, &spacer);
		if (result < 0 || (!result && !stream->ended))
			return result;
		if (result && is_blank(spacer)) {
			next = after;
			++*number;
		}
	}
	if (*margin->prefix.marks && prefix_scan(line, &margin->prefix))
		scan_spaces_up_to(line, 1);
	*offset = next;
	++*number;
	return 1;
}
