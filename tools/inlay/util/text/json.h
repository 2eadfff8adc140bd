/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes one JSON document as it goes. A @key is a plain literal inside an object, and NULL in an
 * array or at the top. Errors stick in the writer.
 */
#ifndef INLAY_UTIL_TEXT_JSON_H
#define INLAY_UTIL_TEXT_JSON_H

#include <stdbool.h>

#include "util/io/writer.h"

/* Set the first two fields, and leave the rest zero. */
struct json {
	struct writer *out;
	unsigned int tall_levels; /* this many outer levels get a line for each member */

	unsigned int depth;
	bool has_members;
};

void json_begin_object(struct json *json, const char *key);
/* The end of the outermost object or array also ends the line. */
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* Any bytes, as escape_json() spells them. NULL gives null. */
void json_string(struct json *json, const char *key, const char *value);
/* The same, as escape_json_source() spells them. */
void json_source(struct json *json, const char *key, const char *value);
void json_int(struct json *json, const char *key, int64_t value);
void json_uint(struct json *json, const char *key, uint64_t value);
/* What is not finite gives null. */
void json_real(struct json *json, const char *key, double value, int decimals);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);
/* Starts a member whose value the caller then writes to json->out. */
void json_member(struct json *json, const char *key);

#endif
