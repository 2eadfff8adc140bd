// SPDX-License-Identifier: GPL-2.0-only
/* The expressions of --where, and the windows of --time. An expression and its negation disagree. */
#include "trace/where.h"

#include "fuzz/fuzz.h"
#include "trace/window.h"

static bool get_value(void *context, size_t index, struct where_value *ret)
{
	*ret = (struct where_value){
		.bits = index - 2, .is_signed = true, .size = 4, .text = "cat"
	};
	return index % 4 != 3;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct where *where __cleanup(where_release) = NULL;
	struct where *negation __cleanup(where_release) = NULL;
	struct time_window window;
	const char *text;

	fuzz_begin(data, size);
	text = intern_bytes((const char *)data, strnlen((const char *)data, size));
	if (!window_parse(text, &window))
		require(window_is_set(&window));
	if (!where_parse(text, &where) && !where_parse(intern_printf("!(%s)", text), &negation))
		require(where_evaluate(where, get_value, NULL) ==
			WHERE_TRUE - where_evaluate(negation, get_value, NULL));
	return 0;
}
