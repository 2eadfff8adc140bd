// SPDX-License-Identifier: GPL-2.0-only
/* Samples by source line, for programs. Fields may be added; none is ever renamed. */
#include "output/profile/lines.h"
#include "output/profile/sampled.h"

#define FORMAT_VERSION 1

static void write_position(struct json *json, struct position position)
{
	json_string(json, "file", position.file);
	if (position.file)
		json_uint(json, "line", position.line);
	else
		json_null(json, "line");
}

static void write_figures(struct json *json, const struct metric_set *metrics,
			  const struct metric_value *values)
{
	int time = metric_find(metrics, UNIT_NS);

	if (time >= 0) {
		json_int(json, "self_ns", values[time].self);
		json_int(json, "total_ns", values[time].total);
	} else {
		json_null(json, "self_ns");
		json_null(json, "total_ns");
	}
	sampled_write_figures(json, metrics, values);
}

static void begin_document(struct json *json, const char *by, const struct line_profile *profile,
			   const struct provenance *run)
{
	int time = metric_find(&profile->metrics, UNIT_NS);

	json_begin_object(json, NULL);
	json_uint(json, "version", FORMAT_VERSION);
	json_string(json, "by", by);
	if (time >= 0)
		json_int(json, "total_ns", profile->sums[time]);
	else
		json_null(json, "total_ns");
	sampled_write_run(json, run);
	json_begin_array(json, "functions");
}

static void end_document(struct json *json)
{
	json_end_array(json);
	json_end_object(json);
}

void lines_write_json(struct writer *out, const struct line_profile *profile,
		      const char *const *texts, const struct provenance *run)
{
	struct json json = { .out = out, .tall_levels = 2 };

	begin_document(&json, "line", profile, run);
	for (size_t i = 0; i < profile->nr_rows; i++) {
		const struct line_row *row = profile->rows[i];

		json_begin_object(&json, NULL);
		json_string(&json, "name", row->owner->function->name);
		json_bool(&json, "inlined", !row->owner->is_outlined);
		write_position(&json, row->position);
		json_source(&json, "source", texts[i]);
		write_figures(&json, &profile->metrics, row->values);
		json_end_object(&json);
	}
	end_document(&json);
}

static void write_listing(struct json *json, const struct metric_set *metrics,
			  const struct listing *listing)
{
	static const struct line_row no_samples;
	const struct line_function *function = listing->function;

	json_string(json, "name", function->function->name);
	json_bool(json, "inlined", !function->is_outlined);
	write_position(json,
		       (struct position){ function->function->file, function->function->line });
	json_string(json, "source_path", listing->file ? listing->file->path : NULL);
	json_string(json, "source_differs", listing->file ? listing->file->difference : NULL);
	json_begin_array(json, "hosts");
	for (size_t i = 0; i < function->hosts.count; i++)
		json_string(json, NULL, function->hosts.values[i]);
	json_end_array(json);
	write_figures(json, metrics, function->values);

	json_begin_array(json, "lines");
	for (size_t i = 0; i < listing->nr_lines; i++) {
		const struct listing_line *line = &listing->lines[i];

		json_begin_object(json, NULL);
		write_position(json, line->position);
		json_source(json, "source", line->text);
		write_figures(json, metrics, (line->row ?: &no_samples)->values);
		json_end_object(json);
	}
	json_end_array(json);
}

void listings_write_json(struct writer *out, const struct line_profile *profile,
			 const struct listing *listings, size_t count, const struct provenance *run)
{
	struct json json = { .out = out, .tall_levels = 4 };

	begin_document(&json, "function", profile, run);
	for (size_t i = 0; i < count; i++) {
		json_begin_object(&json, NULL);
		write_listing(&json, &profile->metrics, &listings[i]);
		json_end_object(&json);
	}
	end_document(&json);
}
