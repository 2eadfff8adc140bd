// SPDX-License-Identifier: GPL-2.0-only
#include "util/text/json.h"

#include <math.h>

#include "util/text/escape.h"

static bool is_tall(const struct json *json)
{
	return json->depth && json->depth <= json->tall_levels;
}

static void start_line(struct json *json, unsigned int depth)
{
	writer_char(json->out, '\n');
	writer_repeat(json->out, ' ', 2 * depth);
}

void json_member(struct json *json, const char *key)
{
	if (json->has_members)
		writer_char(json->out, ',');
	if (is_tall(json))
		start_line(json, json->depth);
	else if (json->has_members)
		writer_char(json->out, ' ');
	json->has_members = true;

	if (key) {
		writer_char(json->out, '"');
		writer_str(json->out, key);
		writer_str(json->out, "\": ");
	}
}

static void begin(struct json *json, const char *key, char bracket)
{
	json_member(json, key);
	writer_char(json->out, bracket);
	json->depth++;
	json->has_members = false;
}

static void end(struct json *json, char bracket)
{
	if (is_tall(json) && json->has_members)
		start_line(json, json->depth - 1);
	writer_char(json->out, bracket);
	json->has_members = true;
	if (!--json->depth)
		writer_char(json->out, '\n');
}

void json_begin_object(struct json *json, const char *key)
{
	begin(json, key, '{');
}

void json_end_object(struct json *json)
{
	end(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
	begin(json, key, '[');
}

void json_end_array(struct json *json)
{
	end(json, ']');
}

void json_string(struct json *json, const char *key, const char *value)
{
	json_member(json, key);
	if (value)
		escape_json(json->out, value);
	else
		writer_str(json->out, "null");
}

void json_source(struct json *json, const char *key, const char *value)
{
	json_member(json, key);
	if (value)
		escape_json_source(json->out, value);
	else
		writer_str(json->out, "null");
}

void json_int(struct json *json, const char *key, int64_t value)
{
	json_member(json, key);
	writer_int(json->out, value);
}

void json_uint(struct json *json, const char *key, uint64_t value)
{
	json_member(json, key);
	writer_uint(json->out, value);
}

void json_real(struct json *json, const char *key, double value, int decimals)
{
	if (!isfinite(value)) {
		json_null(json, key);
		return;
	}
	json_member(json, key);
	writer_printf(json->out, "%.*f", decimals, value);
}

void json_bool(struct json *json, const char *key, bool value)
{
	json_member(json, key);
	writer_str(json->out, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
	json_string(json, key, NULL);
}
