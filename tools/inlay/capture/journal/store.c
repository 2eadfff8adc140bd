// SPDX-License-Identifier: GPL-2.0-only
/* Each marker is "TAG OFFSET TEXT", with a backslash before each backslash, and \n for a newline. */
#include "capture/journal/store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "capture/tracefs/file_value.h"
#include "util/io/file.h"
#include "util/log.h"

#define TAG "journal@"
/* Older kernels cut a marker at 1,024 bytes. */
#define TEXT_PER_MARKER 400
#define SIZE_STEP_KB 32
/* Escapes, the headers of records and the ends of pages take room too. */
#define BYTES_PER_BYTE 4

struct tracing_path store_path(pid_t pid)
{
	return tracing_path("instances/inlay-%d-journal", pid);
}

static struct tracing_path file_of(pid_t pid, const char *file)
{
	return tracing_path("%s/%s", store_path(pid).text, file);
}

static size_t buffer_kb(size_t text_len)
{
	return (text_len * BYTES_PER_BYTE / 1024 / SIZE_STEP_KB + 2) * SIZE_STEP_KB;
}

int store_fit(struct tracing *tracing, pid_t pid, size_t text_len)
{
	struct tracing_path path = file_of(pid, "buffer_size_kb");
	int err = tracing_write(tracing, path.text, tracing_path("%zu", buffer_kb(text_len)).text);

	return err ? tracing_fail(tracing, "write to", path.text, err) : 0;
}

static int make_room(struct tracing *tracing, pid_t pid, size_t text_len)
{
	struct tracing_path path = file_of(pid, "buffer_size_kb");
	char *size __cleanup(memory_release) = NULL;
	int err = file_value_read(tracing, path.text, &size);

	if (err)
		return err;
	if (strtoull(size, NULL, 10) >= buffer_kb(text_len))
		return 0;
	return store_fit(tracing, pid, text_len);
}

/* A new instance has the options of the top level, whatever those are. */
static int set_options(struct tracing *tracing, pid_t pid)
{
	static const struct assignment options[] = {
		{ "trace_clock", "counter" }, /* orders the markers of all CPUs */
		{ "options/markers", "1" },   { "options/overwrite", "0" },
		{ "options/bin", "0" },	      { "options/hex", "0" },
		{ "options/raw", "0" },	      { "options/fields", "0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		struct tracing_path path = file_of(pid, options[i].file);
		int err = tracing_write(tracing, path.text, options[i].value);

		if (err && err != -ENOENT)
			return tracing_fail(tracing, "write to", path.text, err);
	}
	return 0;
}

/* Returns an fd, or a negative errno. */
static int lock(struct tracing *tracing, pid_t pid, int operation)
{
	int err, fd = tracing_open_file(tracing, file_of(pid, "tracing_on").text, O_RDONLY);

	if (fd < 0 || !flock(fd, operation | LOCK_NB))
		return fd;
	err = -errno;
	close(fd);
	return err;
}

int store_create(struct tracing *tracing, pid_t pid)
{
	int fd, err;

	if (mkdir(tracing_full_path(tracing, store_path(pid).text).text, 0750))
		return tracing_fail(tracing, "create", store_path(pid).text, -errno);
	err = set_options(tracing, pid);
	if (!err) {
		fd = lock(tracing, pid, LOCK_EX);
		if (fd >= 0)
			return fd;
		err = tracing_fail(tracing, "lock", store_path(pid).text, fd);
	}
	store_remove(tracing, pid);
	return err;
}

static int write_marker(int fd, size_t offset, const char *text, size_t len)
{
	char marker[2 * TEXT_PER_MARKER + 64];
	char *at = marker + sprintf(marker, TAG "%zu ", offset);

	for (size_t i = 0; i < len; i++) {
		if (text[i] == '\n' || text[i] == '\\')
			*at++ = '\\';
		*at++ = text[i] == '\n' ? 'n' : text[i];
	}
	*at++ = '\n';
	return file_write_all(fd, marker, at - marker);
}

static int write_markers(struct tracing *tracing, const char *path, size_t offset, const char *text)
{
	int fd __cleanup(fd_release) = tracing_open_file(tracing, path, O_WRONLY | O_APPEND);
	size_t done = 0;
	int err;

	if (fd < 0)
		return fd;
	do {
		size_t len = strnlen(text + done, TEXT_PER_MARKER);

		err = write_marker(fd, offset + done, text + done, len);
		done += len;
	} while (!err && text[done]);
	return err;
}

int store_write(struct tracing *tracing, pid_t pid, size_t offset, const char *text)
{
	struct tracing_path path = file_of(pid, "trace_marker");
	size_t end = offset + strlen(text);
	int err = !offset || buffer_kb(end) > buffer_kb(offset) ? make_room(tracing, pid, end) : 0;

	if (err)
		return err;
	err = write_markers(tracing, path.text, offset, text);
	return err ? tracing_fail(tracing, "write to", path.text, err) : 0;
}

static void put_unescaped(struct writer *out, const char *text)
{
	for (; *text; text++) {
		if (*text == '\\' && text[1])
			writer_char(out, *++text == 'n' ? '\n' : *text);
		else
			writer_char(out, *text);
	}
}

int store_read(struct tracing *tracing, pid_t pid, struct writer *text)
{
	struct tracing_path path = file_of(pid, "trace");
	char *trace __cleanup(memory_release) = tracing_text(tracing, path.text);

	if (!trace)
		return tracing_check(tracing);
	for (char *rest = trace, *line; !text->err && (line = strsep(&rest, "\n"));) {
		char *marker = strstr(line, TAG);
		size_t offset = marker ? strtoull(marker + strlen(TAG), &marker, 10) : 0;

		if (!marker || *marker != ' ' || offset > text->len)
			continue;
		text->len = offset;
		put_unescaped(text, marker + 1);
	}
	return text->err;
}

int store_is_locked(struct tracing *tracing, pid_t pid)
{
	int fd __cleanup(fd_release) = lock(tracing, pid, LOCK_SH);

	if (fd >= 0 || fd == -ENOENT)
		return 0;
	return fd == -EWOULDBLOCK ? 1 : tracing_fail(tracing, "lock", store_path(pid).text, fd);
}

int store_remove(struct tracing *tracing, pid_t pid)
{
	if (rmdir(tracing_full_path(tracing, store_path(pid).text).text) && errno != ENOENT)
		return tracing_fail(tracing, "remove", store_path(pid).text, -errno);
	return 0;
}
