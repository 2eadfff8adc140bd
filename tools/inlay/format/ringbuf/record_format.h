/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the fields of ring-buffer records lie, from the format files of the kernel that made them. */
#ifndef INLAY_FORMAT_RINGBUF_RECORD_FORMAT_H
#define INLAY_FORMAT_RINGBUF_RECORD_FORMAT_H

#include "format/ringbuf/subbuf.h"
#include "trace/event.h"
#include "util/containers/arena.h"

enum record_kind {
	RECORD_OTHER,
	RECORD_ENTRY,
	RECORD_RETADDR_ENTRY,
	RECORD_EXIT,
	RECORD_FUNCTION,
	RECORD_MARKER,
	RECORD_SWITCH,
	RECORD_WAKING,
	RECORD_NEW_TASK,
	RECORD_FORK,
	RECORD_RENAME,
	RECORD_EXEC,
	NR_RECORD_KINDS
};

/* What a field means. Each kind of record has a few of them. */
enum field_role {
	FIELD_FUNC,
	FIELD_DEPTH,
	FIELD_RETADDR,
	FIELD_ARGS,
	FIELD_RETVAL,
	FIELD_CALLTIME,
	FIELD_RETTIME,
	FIELD_TEXT,
	FIELD_PID, /* of the task that is made, renamed, woken or switched to */
	FIELD_COMM,
	FIELD_OLD_PID,
	FIELD_OLD_COMM,
	FIELD_STATE, /* prev_state or clone_flags */
	NR_FIELD_ROLES
};

struct field {
	uint32_t offset; /* 0 if the record lacks the field */
	uint32_t size; /* 0 for an array that runs to the record's end */
	bool indirect; /* __data_loc: it holds the place of the data */
	bool is_signed, is_text;
};

struct record_layout {
	uint32_t min_size; /* a record of this size holds all the fields */
	struct field fields[NR_FIELD_ROLES];
};

struct format_file {
	const char *system, *name, *text;
	uint16_t id;
};

/* Zeroed, it knows no format. */
struct record_formats {
	uint64_t dead_states; /* the prev_state bits of a task that will not run again */
	struct record_layout layouts[NR_RECORD_KINDS];
	uint8_t kinds[UINT16_MAX + 1]; /* enum record_kind, by ID */

	struct format_file *files;
	size_t nr_files, files_capacity;
	const char *printk_formats; /* may be NULL */
	struct arena texts;
};

/* Looks a field up in the @text of a format file. */
bool record_find_field(const char *text, const char *name, struct field *ret);

/* Sets the long_size and data_offset from the text of events/header_page. False if it lacks them. */
bool record_parse_header_page(const char *text, struct subbuf_layout *layout);

/* These copy the text. They return 0, -ENOMEM, or -EINVAL, unreported, if it is of no use. */
int record_formats_add(struct record_formats *formats, const char *system, const char *text,
		       size_t len);
int record_formats_set_printk(struct record_formats *formats, const char *text, size_t len);
/* NULL if there is none. */
const struct format_file *record_formats_find(const struct record_formats *formats, uint16_t id);
void record_formats_clear(struct record_formats *formats);

/* Its fields can be read only if it has at least its layout's min_size. */
struct raw_record {
	const uint8_t *data;
	uint32_t size;
	bool big_endian;
	enum record_kind kind;
	const struct field *fields;
};

static inline struct raw_record record_at(const struct record_formats *formats,
					  const struct subbuf_cursor *cursor)
{
	enum record_kind kind = formats->kinds[load16(cursor->record, cursor->big_endian)];

	return (struct raw_record){ cursor->record, cursor->size, cursor->big_endian, kind,
				    formats->layouts[kind].fields };
}

/* How many argument registers a record holds: all of them, or none. */
static inline unsigned int record_nr_args(const struct raw_record *record, uint32_t long_size)
{
	uint32_t offset = record->fields[FIELD_ARGS].offset;

	return offset && record->size >= offset + EVENT_MAX_ARGS * long_size ? EVENT_MAX_ARGS : 0;
}

static inline bool record_has(const struct raw_record *record, enum field_role role)
{
	return record->fields[role].offset;
}

/* 0 if the record lacks the field. */
static inline uint64_t record_uint(const struct raw_record *record, enum field_role role)
{
	const struct field *field = &record->fields[role];

	return load_uint(record->data + field->offset, field->size, record->big_endian);
}

/* Points *@text at the string, which need not end in a NUL, and returns its length. */
size_t record_string(const struct raw_record *record, enum field_role role, const char **text);

/* These two take any field that record_find_field() gives, and check it against the record. */
size_t field_string(const struct field *field, const struct raw_record *record, const char **text);
/* Extends a signed number. False if the record holds no number there. */
bool field_number(const struct field *field, const struct raw_record *record, uint64_t *ret);

#endif
