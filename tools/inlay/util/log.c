// SPDX-License-Identifier: GPL-2.0-only
#include "util/log.h"

#include <stdarg.h>
#include <string.h>

#include "util/clock.h"
#include "util/text/escape.h"

#define PROGRESS_DELAY_NS (500 * NSEC_PER_MSEC)
#define PROGRESS_PERIOD_NS (200 * NSEC_PER_MSEC)

/* Comes before the text of each message that is held. */
struct held_header {
	enum log_level level;
	int err;
	size_t len;
};

static enum log_level current_level = LOG_NOTE;
static uint64_t progress_due_ns;
static bool progress_shown;
static _Thread_local struct writer *held_messages;

enum log_level log_set_level(enum log_level level)
{
	enum log_level previous = current_level;

	current_level = level;
	return previous;
}

bool log_enabled(enum log_level level)
{
	return level <= current_level;
}

static void erase_progress(struct writer *out)
{
	if (progress_shown)
		writer_str(out, "\r\033[K");
	progress_shown = false;
}

static void send_to_stderr(struct writer *out)
{
	if (out->len)
		fwrite(out->data, 1, out->len, stderr);
	writer_clear(out);
}

/* @err is that of putting @text together. */
static void show(enum log_level level, const char *text, size_t size, int err)
{
	struct writer out = {};

	erase_progress(&out);
	for (size_t at = 0; at < size;) {
		const char *line = text + at, *end = memchr(line, '\n', size - at);
		size_t len = end ? (size_t)(end - line) : size - at;

		writer_str(&out, level == LOG_WARNING && !at ? "inlay: warning: " : "inlay: ");
		escape_terminal(&out, line, len);
		writer_char(&out, '\n');
		at += len + 1;
	}
	if (err || out.err)
		fputs("inlay: out of memory\n", stderr);
	send_to_stderr(&out);
}

static void hold(enum log_level level, const struct writer *text)
{
	struct held_header header = { level, text->err, text->len };

	writer_bytes(held_messages, &header, sizeof(header));
	writer_bytes(held_messages, text->data, text->len);
}

void log_message(enum log_level level, const char *format, ...)
{
	struct writer text = {};
	int saved_errno = errno;
	va_list args;

	if (!held_messages && !log_enabled(level))
		return;

	va_start(args, format);
	writer_vprintf(&text, format, args);
	va_end(args);

	if (held_messages)
		hold(level, &text);
	else
		show(level, text.data, text.len, text.err);
	writer_clear(&text);
	errno = saved_errno;
}

void log_hold(struct writer *held)
{
	held_messages = held;
}

void log_release(struct writer *held)
{
	for (size_t at = 0; at < held->len && !held->err;) {
		struct held_header header;

		memcpy(&header, held->data + at, sizeof(header));
		at += sizeof(header);
		if (log_enabled(header.level))
			show(header.level, held->data + at, header.len, header.err);
		at += header.len;
	}
	if (held->err)
		show(LOG_ERROR, NULL, 0, held->err);
	writer_clear(held);
}

void log_progress(const char *format, ...)
{
	struct writer out = {};
	uint64_t now = clock_now_ns();
	char text[72];
	va_list args;

	if (!progress_due_ns)
		progress_due_ns = now + PROGRESS_DELAY_NS;
	if (now < progress_due_ns)
		return;
	progress_due_ns = now + PROGRESS_PERIOD_NS;
	if (!log_enabled(LOG_NOTE) || !isatty(STDERR_FILENO))
		return;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);

	erase_progress(&out);
	writer_str(&out, "inlay: ");
	escape_terminal(&out, text, strlen(text));
	send_to_stderr(&out);
	progress_shown = true;
}

void log_progress_end(void)
{
	struct writer out = {};

	erase_progress(&out);
	send_to_stderr(&out);
	progress_due_ns = 0;
}
