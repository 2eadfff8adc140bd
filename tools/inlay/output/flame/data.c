// SPDX-License-Identifier: GPL-2.0-only
/* A flame graph as JSON, for its own script alone. viewer/data.js describes the members. */
#include <errno.h>
#include <math.h>

#include "output/flame/svg.h"
#include "util/containers/map.h"

void flame_color_write(struct json *json, const char *key, uint32_t color)
{
	json_member(json, key);
	writer_printf(json->out, "\"#%06x\"", color);
}

void flame_value_write(struct json *json, double value)
{
	json_member(json, NULL);
	if (fabs(value) < 1e18 && value == floor(value))
		writer_int(json->out, (int64_t)value);
	else
		writer_printf(json->out, "%.12g", value);
}

static void write_function(struct json *json, const struct flame_picture *picture,
			   const struct flame_node *node)
{
	static const char *const kinds[] = {
		[FRAME_TRACED] = "traced",
		[FRAME_INLINE] = "inlined",
		[FRAME_UNTRACED] = "untraced",
		[FRAME_MARKER] = "marker",
	};
	const struct function *function = node->function;

	json_begin_object(json, NULL);
	json_string(json, "name", flame_name(picture, node));
	json_string(json, "kind", kinds[node->kind]);
	if (function->module)
		json_string(json, "module", function->module);
	if (function->file)
		json_string(json, "file", function->file);
	if (function->line)
		json_uint(json, "line", function->line);
	if (picture->ops->write_function)
		picture->ops->write_function(picture, node, json);
	json_end_object(json);
}

/* Notes in @places where each function and kind is in the list, counting from 1. */
static int write_functions(struct json *json, const struct flame_picture *picture,
			   struct map *places)
{
	json_begin_array(json, "functions");
	for (size_t i = 0; i < picture->nr_nodes; i++) {
		const struct flame_node *node = &picture->nodes[i];

		if (map_get(places, map_key(node->function), node->kind))
			continue;
		if (map_put(places, map_key(node->function), node->kind,
			    (void *)(places->count + 1)))
			return -ENOMEM;
		write_function(json, picture, node);
	}
	json_end_array(json);
	return 0;
}

static void write_nodes(struct json *json, const struct flame_picture *picture,
			const struct map *places)
{
	json_begin_array(json, "nodes");
	for (size_t i = 0; i < picture->nr_nodes; i++) {
		const struct flame_node *node = &picture->nodes[i];

		json_begin_array(json, NULL);
		json_uint(json, NULL, node->depth);
		json_uint(json, NULL,
			  (size_t)map_get(places, map_key(node->function), node->kind) - 1);
		json_uint(json, NULL, node->mark);
		json_uint(json, NULL, node->inferred);
		for (unsigned int value = 0; value < picture->nr_values; value++)
			flame_value_write(json, node->self[value]);
		for (unsigned int value = 0; value < picture->nr_values; value++)
			flame_value_write(json, node->total[value]);
		json_end_array(json);
	}
	json_end_array(json);
}

static void write_layout(struct json *json, const struct flame_page *page)
{
	json_begin_object(json, "layout");
	json_uint(json, "width", flame_width(page));
	json_bool(json, "fits", !page->width);
	json_bool(json, "inverted", page->inverted);
	json_uint(json, "margin", FLAME_MARGIN);
	json_uint(json, "row", FLAME_ROW);
	json_uint(json, "padding", FLAME_PADDING);
	json_real(json, "character", FLAME_CHARACTER, 2);
	json_uint(json, "patterned", FLAME_PATTERNED);
	json_real(json, "thinnest", flame_thinnest(page), 6);
	json_end_object(json);
}

int flame_data_write(struct writer *out, const struct flame_picture *picture)
{
	struct map places __cleanup(map_clear) = {};
	struct json json = { .out = out, .tall_levels = 1 };

	json_begin_object(&json, NULL);
	json_string(&json, "title", picture->page->title);
	json_string(&json, "unit", flame_unit(&picture->metric));
	json_uint(&json, "omitted", picture->nr_omitted);
	write_layout(&json, picture->page);

	json_begin_array(&json, "marks");
	for (size_t i = 0; i < ARRAY_SIZE(flame_marks); i++) {
		json_begin_object(&json, NULL);
		json_string(&json, "sign", flame_marks[i].sign);
		json_string(&json, "words", flame_marks[i].words);
		json_end_object(&json);
	}
	json_end_array(&json);

	picture->ops->write_data(picture, &json);
	if (write_functions(&json, picture, &places))
		return -ENOMEM;
	write_nodes(&json, picture, &places);
	json_end_object(&json);
	return 0;
}
