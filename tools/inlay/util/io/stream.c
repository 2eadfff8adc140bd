// SPDX-License-Identifier: GPL-2.0-only
#include "util/io/stream.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>

#include "util/containers/intern.h"
#include "util/io/decompress.h"
#include "util/io/encoding.h"
#include "util/io/file.h"
#include "util/log.h"
#include "util/signals.h"

/* Small enough to be still in the cache when it is parsed. */
#define READ_SIZE ((size_t)128 << 10)
/* A signal that comes just before poll() does not interrupt it. */
#define SIGNAL_CHECK_MS 200
#define MAX_ENCODINGS 4

/* Reads a file descriptor, or the layer below through a converter. */
struct layer {
	struct stream stream;
	char *buffer;
	size_t capacity;

	int fd;
	uint64_t start; /* standard input may be a file that is partly read */

	struct stream *below;
	struct converter *converter;
};

static struct layer *layer_of(const struct stream *stream)
{
	return container_of(stream, struct layer, stream);
}

void stream_free(struct stream *stream)
{
	struct layer *layer;

	if (!stream)
		return;
	layer = layer_of(stream);
	stream_free(layer->below);
	converter_free(layer->converter);
	fd_release(&layer->fd);
	free(layer->buffer);
	free(layer);
}

/* Returns the end of the window, with room for READ_SIZE bytes there. */
static char *make_room(struct layer *layer)
{
	struct stream *stream = &layer->stream;
	size_t needed = stream->len + READ_SIZE + STREAM_SLACK;

	if (stream->len && stream->data != layer->buffer)
		memmove(layer->buffer, stream->data, stream->len);
	stream->data = layer->buffer;
	if (needed > layer->capacity) {
		char *buffer = realloc(layer->buffer, 2 * needed);

		if (!buffer)
			return NULL;
		stream->data = layer->buffer = buffer;
		layer->capacity = 2 * needed;
	}
	return layer->buffer + stream->len;
}

/* As read(), but fails with EAGAIN after @timeout_ms, and ends at a signal. */
static ssize_t read_pipe(int fd, char *room, int timeout_ms)
{
	struct pollfd readable = { .fd = fd, .events = POLLIN };

	while (!signals_caught()) {
		int ready = poll(&readable, 1, timeout_ms < 0 ? SIGNAL_CHECK_MS : timeout_ms);
		ssize_t got;

		if (!ready && timeout_ms >= 0) {
			errno = EAGAIN;
			return -1;
		}
		if (!ready)
			continue;
		got = ready < 0 ? -1 : read(fd, room, READ_SIZE);
		if (got >= 0 || (errno != EINTR && errno != EAGAIN))
			return got;
	}
	return 0;
}

static ssize_t read_fd(struct layer *layer, char *room, int timeout_ms)
{
	struct stream *stream = &layer->stream;
	ssize_t got;

	if (stream->is_file)
		got = TEMP_FAILURE_RETRY(
			pread(layer->fd, room, READ_SIZE, layer->start + stream->file_done));
	else
		got = read_pipe(layer->fd, room, timeout_ms);
	if (got < 0)
		return errno == EAGAIN ? -EAGAIN : log_errno("cannot read %s", stream->name);
	stream->file_done += got;
	return got;
}

static int end_converter(const struct layer *layer)
{
	const char *name = layer->stream.name, *kind = layer->converter->name;

	if (!layer->converter->unfinished || signals_caught())
		return 0;
	return log_fail(-EBADMSG,
			"%s: the %s data is cut short\n"
			"copy the file again, or unpack what there is of it with %s -dc",
			name, kind, kind);
}

static ssize_t read_converter(struct layer *layer, char *room, int timeout_ms)
{
	struct stream *below = layer->below;

	for (;;) {
		struct converter_io io = { below->data, below->len, room, READ_SIZE };
		bool idle = !below->len && !layer->converter->unfinished;
		ssize_t result = idle ? 0 : layer->converter->run(layer->converter, &io);
		size_t consumed = below->len - io.in_len;

		if (result == -EBADMSG)
			return log_fail(result, "%s: the %s data is corrupt\ncopy the file again",
					below->name, layer->converter->name);
		if (result)
			return result;
		stream_consume(below, consumed);
		layer->stream.file_done = below->file_done;
		if (io.out != room)
			return io.out - room;
		if (consumed)
			continue;
		result = stream_fill(below, timeout_ms);
		if (result <= 0)
			return result ? result : end_converter(layer);
	}
}

ssize_t stream_fill(struct stream *stream, int timeout_ms)
{
	struct layer *layer = layer_of(stream);
	ssize_t got;
	char *room;

	if (stream->ended)
		return 0;
	room = make_room(layer);
	if (!room)
		return -ENOMEM;
	got = layer->converter ? read_converter(layer, room, timeout_ms) :
				 read_fd(layer, room, timeout_ms);
	if (got > 0)
		stream->len += got;
	stream->ended = !got;
	return got;
}

int stream_peek(struct stream *stream, size_t len)
{
	while (stream->len < len && !stream->ended) {
		ssize_t got = stream_fill(stream, STREAM_WAIT);

		if (got < 0)
			return got;
	}
	return 0;
}

static int choose_line_ends(struct stream *stream, struct converter **ret)
{
	while (!stream->ended && stream->len < LINE_ENDS_DETECT_SIZE &&
	       !memchr(stream->data, '\n', stream->len)) {
		int err = stream_peek(stream, stream->len + 1);

		if (err)
			return err;
	}
	return line_ends_are_returns(stream->data, stream->len) ? line_ends_converter_new(ret) : 0;
}

/* Leaves *@ret alone if the bytes are plain. */
static int choose_converter(struct stream *stream, struct converter **ret)
{
	int err = stream_peek(stream, max(COMPRESSION_MAGIC_SIZE, UTF16_DETECT_SIZE));
	enum compression kind = compression_detect(stream->data, stream->len);
	const char *utf16 = utf16_detect(stream->data, stream->len);

	if (err)
		return err;
	if (!kind)
		return utf16 ? utf16_converter_new(utf16, ret) : choose_line_ends(stream, ret);
	err = decompress_converter_new(kind, ret);
	if (err != -EOPNOTSUPP)
		return err;
	return log_fail(err,
			"%s is compressed with %s, which this inlay was built without\n"
			"unpack it first with %s -d",
			stream->name, compression_name(kind), compression_name(kind));
}

/* Returns 1 if it put a layer on top of *@stream, or 0 if none is needed. */
static int add_layer(struct stream **stream)
{
	struct converter *converter __cleanup(converter_release) = NULL;
	struct stream *below = *stream;
	int err = choose_converter(below, &converter);
	struct layer *layer;
	char encoding[64];

	if (err || !converter)
		return err;
	layer = malloc(sizeof(*layer));
	if (!layer)
		return -ENOMEM;
	snprintf(encoding, sizeof(encoding), "%s%s%s", converter->name, below->encoding ? ", " : "",
		 below->encoding ?: "");
	*layer = (struct layer){
		.stream = { .name = below->name,
			    .encoding = intern(encoding),
			    .is_file = below->is_file,
			    .file_size = below->file_size },
		.fd = -1,
		.below = below,
		.converter = take(converter),
	};
	*stream = &layer->stream;
	return layer->stream.encoding ? 1 : -ENOMEM;
}

/* Takes over @fd, on failure too. A @size of 0 stands for a pipe. */
static int open_fd(int fd, const char *name, uint64_t start, uint64_t size, struct stream **ret)
{
	struct stream *stream __cleanup(stream_release) = NULL;
	struct layer *layer = malloc(sizeof(*layer));
	int added = 1;

	if (!layer) {
		close(fd);
		return -ENOMEM;
	}
	*layer = (struct layer){
		.stream = { .name = name, .is_file = size != 0, .file_size = size },
		.fd = fd,
		.start = start,
	};
	stream = &layer->stream;
	for (int i = 0; i < MAX_ENCODINGS && added > 0; i++)
		added = add_layer(&stream);
	if (added < 0)
		return added;
	*ret = take(stream);
	return 0;
}

static int duplicate(int fd, const char *name)
{
	int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);

	return copy < 0 ? log_errno("cannot read %s", name) : copy;
}

int stream_open(const char *path, struct stream **ret)
{
	bool standard = !strcmp(path, "-");
	const char *name = intern(standard ? "standard input" : path);
	struct stat status;
	off_t start;
	int fd;

	if (!name)
		return -ENOMEM;
	fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return log_errno("cannot open %s", name);
	start = lseek(fd, 0, SEEK_CUR);
	/* The files in tracefs and /proc are regular, have no size, and behave like pipes. */
	if (start < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode) || status.st_size <= start)
		return open_fd(fd, name, 0, 0, ret);
	return open_fd(fd, name, start, status.st_size - start, ret);
}

int stream_reopen(const struct stream *stream, struct stream **ret)
{
	const struct layer *bottom = layer_of(stream);
	int fd;

	while (bottom->below)
		bottom = layer_of(bottom->below);
	fd = duplicate(bottom->fd, stream->name);
	return fd < 0 ? fd : open_fd(fd, stream->name, bottom->start, stream->file_size, ret);
}

int stream_rewind(struct stream **stream)
{
	struct stream *fresh;
	int err = stream_reopen(*stream, &fresh);

	if (err)
		return err;
	stream_free(*stream);
	*stream = fresh;
	return 0;
}

static int copy_to(struct stream *stream, int fd)
{
	ssize_t got;

	do {
		int err = file_write_all(fd, stream->data, stream->len);

		if (err)
			return log_fail(err,
					"cannot copy %s to a temporary file: %s\n"
					"set TMPDIR to a directory with enough room",
					stream->name, strerror(-err));
		stream_consume(stream, stream->len);
		got = stream_fill(stream, STREAM_WAIT);
	} while (got > 0);
	return got;
}

int stream_to_fd(struct stream *stream)
{
	const struct layer *layer = layer_of(stream);
	int fd, err;

	if (stream->is_file && !layer->converter && !layer->start)
		return duplicate(layer->fd, stream->name);
	fd = file_open_temporary();
	if (fd < 0)
		return fd;
	err = copy_to(stream, fd);
	if (err) {
		close(fd);
		return err;
	}
	lseek(fd, 0, SEEK_SET);
	return fd;
}

int stream_spool(struct stream **stream)
{
	struct stream *copy;
	int fd, err;

	if ((*stream)->is_file)
		return 0;
	fd = stream_to_fd(*stream);
	if (fd < 0)
		return fd;
	err = open_fd(fd, (*stream)->name, 0, max(lseek(fd, 0, SEEK_END), (off_t)0), &copy);
	if (err)
		return err;
	copy->encoding = (*stream)->encoding;
	stream_free(*stream);
	*stream = copy;
	return 0;
}
