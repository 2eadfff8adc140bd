// SPDX-License-Identifier: GPL-2.0-only
#include "format/ringbuf/record_format.h"

#include <errno.h>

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
	[RECORD_WAKING] = { "sched", "sched_waking", BIT(FIELD_PID), { [FIELD_PID] = "pid" } },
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

/* Whether @declaration is "TYPE @name", "TYPE @name[SIZE]" or "__data_loc char[] @name". */
static bool declares(const char *declaration, const char *name)
{
	const char *space = strrchr(declaration, ' ');
	size_t len = space ? strcspn(space + 1, "[") : 0;

	/* A __rel_loc holds the place of its data too, but counts it in another way. */
	return len && len == strlen(name) && memcmp(space + 1, name, len) == 0 &&
	       strncmp(declaration, "__rel_loc", 9) != 0;
}

/* libtraceevent's parser trusts its input, which a format from a file does not deserve. */
bool record_find_field(const char *text, const char *name, struct field *ret)
{
	for (; (text = strstr(text, "field:")); text++) {
		char line[256], declaration[128], offset[8], size[8], sign = '0';

		snprintf(line, sizeof(line), "%.*s", (int)sizeof(line) - 1, text);
		if (sscanf(line, "field: %127[^;\n]; offset:%7[0-9]; size:%7[0-9]; signed:%c",
			   declaration, offset, size, &sign) < 3 ||
		    !declares(declaration, name))
			continue;
		*ret = (struct field){ strtoul(offset, NULL, 10), strtoul(size, NULL, 10),
				       strncmp(declaration, "__data_loc ", 11) == 0, sign == '1',
				       strstr(declaration, "char") && strchr(declaration, '[') };
		return true;
	}
	return false;
}

static const char *keep_text(struct record_formats *formats, const char *text, size_t len)
{
	char *copy = arena_alloc(&formats->texts, len + 1);

	if (copy && len)
		memcpy(copy, text, len);
	return copy;
}

bool record_parse_header_page(const char *text, struct subbuf_layout *layout)
{
	struct field commit, data;

	if (!record_find_field(text, "commit", &commit) ||
	    !record_find_field(text, "data", &data) || commit.offset != COMMIT_OFFSET ||
	    (commit.size != 4 && commit.size != 8) || data.offset < commit.offset + commit.size ||
	    data.offset > 64)
		return false;
	layout->long_size = commit.size;
	layout->data_offset = data.offset;
	return true;
}

static bool field_fits(const struct field *field, enum field_role role)
{
	uint32_t size = field->size;

	if (field->offset < COMMON_SIZE || field->offset + size > MAX_SUBBUF_SIZE)
		return false;
	if (field->indirect)
		return size == 4;
	if (role == FIELD_ARGS || role == FIELD_TEXT || role == FIELD_COMM ||
	    role == FIELD_OLD_COMM)
		return true;
	return size == 4 || size == 8;
}

static int parse_layout(const struct known_event *known, const char *text,
			struct record_layout *ret)
{
	struct record_layout layout = { .min_size = COMMON_SIZE };

	for (int role = 0; role < NR_FIELD_ROLES; role++) {
		struct field *field = &layout.fields[role];

		if (!known->fields[role] || !record_find_field(text, known->fields[role], field)) {
			if (known->required & BIT(role))
				return -EINVAL;
			continue;
		}
		if (!field_fits(field, role))
			return -EINVAL;
		/* Arguments are optional, and so is the padding before them. */
		if (role != FIELD_ARGS)
			layout.min_size = max(layout.min_size, field->offset + field->size);
	}
	*ret = layout;
	return 0;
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
	return field_string(&record->fields[role], record, text);
}

size_t field_string(const struct field *field, const struct raw_record *record, const char **text)
{
	uint32_t offset = field->offset, size = field->size;

	*text = "";
	if (!offset || offset + size > record->size)
		return 0;
	if (field->indirect) {
		uint32_t place = load_uint(record->data + offset, size, record->big_endian);

		offset = place & 0xffff;
		size = place >> 16;
	} else if (!size) {
		size = record->size - offset;
	}
	if (offset + size > record->size)
		return 0;
	*text = (const char *)record->data + offset;
	return strnlen(*text, size);
}

bool field_number(const struct field *field, const struct raw_record *record, uint64_t *ret)
{
	uint32_t size = field->size;

	if (field->indirect || field->is_text || field->offset + size > record->size ||
	    (size != 1 && size != 2 && size != 4 && size != 8))
		return false;
	*ret = load_uint(record->data + field->offset, size, record->big_endian);
	if (field->is_signed)
		*ret = (int64_t)(*ret << (64 - 8 * size)) >> (64 - 8 * size);
	return true;
}
