// SPDX-License-Identifier: GPL-2.0-only
#include "util/text/json.h"

#include <math.h>

#include "support/tap.h"

static void check_layout(unsigned int tall_levels, const char *want, const char *name)
{
	struct writer out __cleanup(writer_clear) = {};
	struct json json = { .out = &out, .tall_levels = tall_levels };

	json_begin_object(&json, NULL);
	json_begin_array(&json, "none");
	json_end_array(&json);
	json_begin_array(&json, "rows");
	json_begin_object(&json, NULL);
	json_int(&json, "a", -1);
	json_bool(&json, "b", true);
	json_end_object(&json);
	json_uint(&json, NULL, 2);
	json_end_array(&json);
	json_end_object(&json);
	is_str(writer_string(&out), want, name);
}

static void check_values(void)
{
	struct writer out __cleanup(writer_clear) = {};
	struct json json = { .out = &out };

	json_begin_array(&json, NULL);
	json_string(&json, NULL, "a\"\xff");
	json_string(&json, NULL, NULL);
	json_real(&json, NULL, 0.126, 2);
	json_real(&json, NULL, NAN, 2);
	json_real(&json, NULL, INFINITY, 2);
	json_end_array(&json);
	is_str(writer_string(&out), "[\"a\\\"\\\\xff\", null, 0.13, null, null]\n",
	       "values that JSON cannot hold are escaped, or null");
}

int main(void)
{
	check_layout(0, "{\"none\": [], \"rows\": [{\"a\": -1, \"b\": true}, 2]}\n", "on one line");
	check_layout(
		2,
		"{\n  \"none\": [],\n  \"rows\": [\n    {\"a\": -1, \"b\": true},\n    2\n  ]\n}\n",
		"outer levels get a line for each member");
	check_values();
	return done_testing();
}
