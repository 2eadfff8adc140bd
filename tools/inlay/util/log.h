/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Messages on standard error. Each line gets "inlay: " in front, and control bytes are escaped, so
 * text from a trace may be passed as it is. A newline in the format starts the next line.
 */
#ifndef INLAY_UTIL_LOG_H
#define INLAY_UTIL_LOG_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "util/compiler.h"

struct writer;

enum log_level {
	LOG_SILENT,
	LOG_ERROR,
	LOG_WARNING, /* the most that -q shows */
	LOG_NOTE, /* the default */
	LOG_DEBUG, /* -v */
};

/* Returns the level that was in force. */
enum log_level log_set_level(enum log_level level);
bool log_enabled(enum log_level level);
__printf(2, 3) void log_message(enum log_level level, const char *format, ...);

#define log_error(...) log_message(LOG_ERROR, __VA_ARGS__)
#define log_warning(...) log_message(LOG_WARNING, __VA_ARGS__)
#define log_note(...) log_message(LOG_NOTE, __VA_ARGS__)
#define log_debug(...) log_message(LOG_DEBUG, __VA_ARGS__)

/*
 * Reports a failure and evaluates to @err, a negative errno. Whoever knows the cause reports it,
 * once; callers only pass the value up. -ENOMEM needs no report: main() makes it.
 */
#define log_fail(err, ...)                    \
	({                                    \
		int log_err = (err);          \
		log_error(__VA_ARGS__);       \
		log_err < 0 ? log_err : -EIO; \
	})

/* The same for the current errno, whose text is appended after a colon. */
#define log_errno(format, ...)                                                           \
	({                                                                               \
		int log_saved = errno;                                                   \
		log_fail(-log_saved, format ": %s", ##__VA_ARGS__, strerror(log_saved)); \
	})

/*
 * From now on this thread's messages go to @held, a writer to memory; with NULL, to standard error
 * again. log_release() shows them as if they came just then, and empties @held.
 */
void log_hold(struct writer *held);
void log_release(struct writer *held);

/*
 * Shows a line that the next one overwrites, if standard error is a terminal. Cheap to call often:
 * it draws a few times a second, and not in the first half second.
 */
__printf(1, 2) void log_progress(const char *format, ...);
void log_progress_end(void);

#endif
