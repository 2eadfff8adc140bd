// SPDX-License-Identifier: GPL-2.0-only
/* The edits that the recorder makes to a page, and the fields that are read from format files. */
#include "format/ringbuf/record_format.h"
#include "support/tap.h"

#define PAGE_TIME 1000
#define LATE (PAGE_TIME + 20 + (1ULL << TIME_DELTA_BITS) + 5)

static const struct subbuf_layout layout = { 256, 8, 16, false };

/* Records at PAGE_TIME + 10 and + 20, a time extend, and a record at LATE. */
static void make_page(uint8_t *page, uint64_t flags)
{
	static const uint32_t words[] = {
		10 << 5 | 2, 1, 0, 10 << 5 | 2, 2, 0, TYPE_LEN_TIME_EXTEND, 1, 5 << 5 | 2, 3, 0,
	};

	memset(page, 0, layout.page_size);
	store_uint(page, PAGE_TIME, 8, false);
	store_uint(page + COMMIT_OFFSET, sizeof(words) | flags, 8, false);
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		store_uint(page + layout.data_offset + 4 * i, words[i], 4, false);
}

static void test_drop(uint64_t time, uint64_t flags, uint64_t nr_wanted, const char *name)
{
	static const uint64_t times[] = { PAGE_TIME + 10, PAGE_TIME + 20, LATE };
	uint64_t nr_removed = 0, index = nr_wanted;
	struct subbuf_cursor cursor;
	uint8_t page[256];
	bool right = true;

	make_page(page, flags);
	if (subbuf_drop_before(&layout, page, time, &nr_removed)) {
		cursor = subbuf_open(&layout, page);
		for (; index < 3 && subbuf_next(&cursor) == SUBBUF_RECORD; index++)
			right &= cursor.time == times[index] && cursor.record[0] == index + 1;
		right &= subbuf_next(&cursor) == SUBBUF_END &&
			 subbuf_trimmed_size(page, sizeof(page)) < (size_t)(cursor.end - page) + 8;
	}
	ok(right && index == 3 && nr_removed == nr_wanted, "%s", name);
}

static void test_fields(void)
{
	static const char text[] = "name: task_rename\nID: 7\nformat:\n"
				   "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n"
				   "\tfield:char oldcomm[TASK_COMM_LEN];\toffset:8;\tsize:16;\n"
				   "\tfield:__data_loc char[] newcomm;\toffset:24;\tsize:4;\n";
	static struct record_formats formats;
	const struct field *fields = formats.layouts[RECORD_RENAME].fields;

	is_int(record_formats_add(&formats, "task", text, strlen(text)), 0, "a format is read");
	ok(!fields[FIELD_PID].offset, "common_pid does not pass for pid");
	ok(fields[FIELD_OLD_COMM].offset == 8 && fields[FIELD_OLD_COMM].size == 16 &&
		   !fields[FIELD_OLD_COMM].indirect,
	   "an array is found");
	ok(fields[FIELD_COMM].offset == 24 && fields[FIELD_COMM].indirect, "so is a __data_loc");
	record_formats_clear(&formats);
}

int main(void)
{
	test_drop(PAGE_TIME + 10, 0, 0, "a record at the very time stays");
	test_drop(PAGE_TIME + 11, 0, 1, "an earlier one goes, and the others keep their times");
	test_drop(LATE, 0, 2, "a time extend stays with its record");
	test_drop(LATE + 1, 0, 3, "nothing is left of a page that is too early");
	test_drop(LATE, COMMIT_MISSED_EVENTS, 0, "a page that marks a loss stays whole");
	test_fields();
	return done_testing();
}
