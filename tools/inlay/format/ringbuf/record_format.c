// SPDX-License-Identifier: GPL-2.0-only
#include "format/ringbuf/record_format.h"

#include <errno.h>
#include <event-parse.h>

#include "util/containers/array.h"

#define ROLES(a, b, c) (BIT(FIELD_##a) | BIT(FIELD_##b) | BIT(FIELD_##c))

static const struct known_event {
	const char *system, *name;
	unsigned int required; /* a bit for each role */
	const char *fields[NR_FIELD_ROLES];
} known_events[NR_RECORD_KINDS] = {
	/* clang-format off */
	[RECORD_ENTRY] = { "ftrace", "funcgraph_entry", BIT(FIELD_FUNC) | BIT(FIELD_DEPTH),
		{ [FIELD_FUNC] = "func", [FIELD_DEPTH] = "depth", [FIELD_ARGS] = "args" } },
	[RECORD_RETADDR_ENTRY] = { "ftrace", "fgraph_retaddr_entry", ROLES(FUNC, DEPTH, RETADDR),
		{ [FIELD_FUNC] = "func", [FIELD_DEPTH] = "depth", [FIELD_RETADDR] = "retaddr",
		  [FIELD_ARGS] = "args" } },
	[RECORD_EXIT] = { "ftrace", "funcgraph_exit", BIT(FIELD_FUNC) | BIT(FIELD_DEPTH),
		{ [FIELD_FUNC] = "func", [FIELD_DEPTH] = "depth", [FIELD_RETVAL] = "retval",
		  [FIELD_CALLTIME] = "calltime", [FIELD_RETTIME] = "rettime" } },
	[RECORD_FUNCTION] = { "ftrace", "function", BIT(FIELD_FUNC) | BIT(FIELD_RETADDR),
		{ [FIELD_FUNC] = "ip", [FIELD_RETADDR] = "parent_ip" } },
	[RECORD_MARKER] = { "ftrace", "print", BIT(FIELD_TEXT), { [FIELD_TEXT] = "buf" } },
	[RECORD_SWITCH] = { "sched", "sched_switch", ROLES(PID, OLD_PID, STATE),
		{ [FIELD_PID] = "next_pid", [FIELD_COMM] = "next_comm", [FIELD_OLD_PID] = "prev_pid",
		  [FIELD_OLD_COMM] = "prev_comm", [FIELD_STATE] = "prev_state" } },
	[RECORD_NEW_TASK] = { "task", "task_newtask", BIT(FIELD_PID),
		{ [FIELD_PID] = "pid", [FIELD_COMM] = "comm", [FIELD_STATE] = "clone_flags" } },
	[RECORD_FORK] = { "sched", "sched_process_fork", BIT(FIELD_PID),
		{ [FIELD_PID] = "child_pid", [FIELD_COMM] = "child_comm" } },
	[RECORD_RENAME] = { "task", "task_rename", BIT(FIELD_COMM),
		{ [FIELD_PID] = "pid", [FIELD_COMM] = "newcomm", [FIELD_OLD_COMM] = "oldcomm" } },
	[RECORD_EXEC] = { "sched", "sched_process_exec", BIT(FIELD_PID) | BIT(FIELD_OLD_PID),
		{ [FIELD_PID] = "pid", [FIELD_OLD_PID] = "old_pid" } },
	/* clang-format on */
};

DEFINE_RELEASE(tep_release, struct tep_handle *, tep_free)

/* Whether @text is "TYPE NAME", with one pair of brackets after either at most. */
static bool is_plain_declaration(const char *text)
{
#define WORD "%*[A-Za-z0-9_]"
	static const char *const forms[] = {
		WORD " %*[A-Za-z0-9_ ]%n",
		WORD " %*[A-Za-z0-9_ ][]%n",
		WORD " %*[A-Za-z0-9_ ][" WORD "]%n",
		"__data_loc char[] " WORD "%n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		int end = 0;

		if (sscanf(text, forms[i], &end) == 0 && end && !text[end])
			return true;
	}
	return false;
}

static void copy_field_line(struct writer *out, const char *line, size_t len)
{
	char copy[256], declaration[128], offset[8], size[8];

	snprintf(copy, sizeof(copy), "%.*s", (int)min(len, sizeof(copy)), line);
	if (sscanf(copy, " field: %127[^;]; offset:%7[0-9]; size:%7[0-9];", declaration, offset,
		   size) == 3 &&
	    is_plain_declaration(declaration))
		writer_printf(out, "\tfield:%s;\toffset:%s;\tsize:%s;\tsigned:0;\n", declaration,
			      offset, size);
}

/*
 * libtraceevent trusts its input, so it gets only the well-formed field lines, and no
 * "print fmt". The result belongs to @tep.
 */
static int parse_fields(struct tep_handle *tep, const char *text, struct tep_event **ret)
{
	struct writer safe __cleanup(writer_clear) = {};

	if (!tep)
		return -ENOMEM;
	writer_str(&safe, "name: record\nID: 1\nformat:\n");
	while (*text) {
		size_t len = strcspn(text, "\n");

		copy_field_line(&safe, text, len);
		text += len + !!text[len];
	}
	writer_str(&safe, "\n\nprint fmt: \"\"\n");
	if (safe.err)
		return safe.err;
	tep_set_loglevel(TEP_LOG_NONE);
	return tep_parse_format(tep, ret, safe.data, safe.len, "inlay") ? -EINVAL : 0;
}

static const char *keep_text(struct record_formats *formats, const char *text, size_t len)
{
	char *copy = arena_alloc(&formats->texts, len + 1);

	if (copy && len)
		memcpy(copy, text, len);
	return copy;
}

int record_formats_set_page(struct record_formats *formats, const char *header_page, size_t len)
{
	struct tep_handle *tep __cleanup(tep_release) = tep_alloc();
	const char *text = keep_text(formats, header_page, len);
	const struct tep_format_field *commit, *data;
	struct tep_event *event;
	int err = text ? parse_fields(tep, text, &event) : -ENOMEM;

	if (err)
		return err;
	commit = tep_find_any_field(event, "commit");
	data = tep_find_any_field(event, "data");
	if (!commit || !data || commit->offset != 8 || (commit->size != 4 && commit->size != 8) ||
	    data->offset < commit->offset + commit->size || data->offset > 64)
		return -EINVAL;
	formats->long_size = commit->size;
	formats->data_offset = data->offset;
	return 0;
}

static bool field_fits(const struct tep_format_field *field, enum field_role role)
{
	int size = field->size;

	if (field->offset < COMMON_SIZE || size < 0 ||
	    (uint64_t)field->offset + size > MAX_SUBBUF_SIZE)
		return false;
	if (field->flags & TEP_FIELD_IS_DYNAMIC)
		return size == 4;
	if (role == FIELD_ARGS || role == FIELD_TEXT || role == FIELD_COMM ||
	    role == FIELD_OLD_COMM)
		return true;
	return size == 4 || size == 8;
}

static int parse_layout(const struct known_event *known, const char *text,
			struct record_layout *ret)
{
	struct tep_handle *tep __cleanup(tep_release) = tep_alloc();
	struct record_layout layout = { .min_size = COMMON_SIZE };
	struct tep_event *event;
	int err = parse_fields(tep, text, &event);

	for (int role = 0; !err && role < NR_FIELD_ROLES; role++) {
		const char *name = known->fields[role];
		const struct tep_format_field *field = name ? tep_find_any_field(event, name) :
							      NULL;

		if (!field) {
			err = known->required & BIT(role) ? -EINVAL : 0;
		} else if (!field_fits(field, role)) {
			err = -EINVAL;
		} else {
			layout.fields[role] = (struct field){ field->offset, field->size,
							      field->flags & TEP_FIELD_IS_DYNAMIC };
			/* Arguments are optional, and so is the padding before them. */
			if (role != FIELD_ARGS)
				layout.min_size = max(layout.min_size,
						      (uint32_t)(field->offset + field->size));
		}
	}
	if (!err)
		*ret = layout;
	return err;
}

static bool is_usual(const struct record_formats *formats)
{
	static const enum field_role words[] = { FIELD_FUNC, FIELD_RETADDR, FIELD_RETVAL,
						 FIELD_CALLTIME, FIELD_RETTIME };
	const struct field *exit = formats->layouts[RECORD_EXIT].fields;

	for (int kind = RECORD_ENTRY; kind <= RECORD_EXIT; kind++) {
		for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
			const struct field *field = &formats->layouts[kind].fields[words[i]];

			if (field->offset && field->size != 8)
				return false;
		}
	}
	return !formats->big_endian && exit[FIELD_CALLTIME].offset && exit[FIELD_RETTIME].offset;
}

static int learn_layout(struct record_formats *formats, const struct format_file *file)
{
	for (int kind = RECORD_OTHER + 1; kind < NR_RECORD_KINDS; kind++) {
		const struct known_event *known = &known_events[kind];
		int err;

		if (strcmp(known->name, file->name) != 0 ||
		    strcmp(known->system, file->system) != 0)
			continue;
		err = parse_layout(known, file->text, &formats->layouts[kind]);
		if (err)
			return err;
		formats->kinds[file->id] = kind;
		formats->usual = is_usual(formats);
		/* X and Z. Before Linux 4.14 the last switch shows x, whose bit now means parked. */
		if (kind == RECORD_SWITCH)
			formats->dead_states = 0x30 | (strstr(file->text, "\"x\"") ? 0x40 : 0);
	}
	return 0;
}

int record_formats_add(struct record_formats *formats, const char *system, const char *text,
		       size_t len)
{
	struct format_file file = { keep_text(formats, system, strlen(system)) };
	char name[128], id[6];

	file.text = keep_text(formats, text, len);
	if (!file.system || !file.text)
		return -ENOMEM;
	if (sscanf(file.text, "name: %127s ID: %5[0-9]", name, id) != 2 ||
	    strtoul(id, NULL, 10) > UINT16_MAX)
		return -EINVAL;
	file.id = strtoul(id, NULL, 10);
	file.name = keep_text(formats, name, strlen(name));
	if (!file.name ||
	    array_reserve(&formats->files, &formats->files_capacity, formats->nr_files + 1))
		return -ENOMEM;
	formats->files[formats->nr_files++] = file;
	return learn_layout(formats, &file);
}

int record_formats_set_printk(struct record_formats *formats, const char *text, size_t len)
{
	formats->printk_formats = keep_text(formats, text, len);
	return formats->printk_formats ? 0 : -ENOMEM;
}

const struct format_file *record_formats_find(const struct record_formats *formats, uint16_t id)
{
	for (size_t i = 0; i < formats->nr_files; i++) {
		if (formats->files[i].id == id)
			return &formats->files[i];
	}
	return NULL;
}

void record_formats_clear(struct record_formats *formats)
{
	free(formats->files);
	arena_clear(&formats->texts);
}

size_t record_string(const struct raw_record *record, enum field_role role, const char **text)
{
	const struct field *field = &record->fields[role];
	uint32_t offset = field->offset, size = field->size ?: record->size - offset;

	if (field->indirect) {
		uint32_t place = record_uint(record, role);

		offset = place & 0xffff;
		size = place >> 16;
	}
	*text = "";
	if (!field->offset || offset + size > record->size)
		return 0;
	*text = (const char *)record->data + offset;
	return strnlen(*text, size);
}
