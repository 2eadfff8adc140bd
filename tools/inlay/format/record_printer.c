// SPDX-License-Identifier: GPL-2.0-only
#include "format/record_printer.h"

#include <errno.h>
#include <event-parse.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <trace-seq.h>

#include "util/containers/idset.h"

#define MAX_MESSAGE 65536
#define TIMEOUT_MS 5000
/* After so many kinds of record have failed, the file is not worth another process. */
#define MAX_FAILURES 4

struct record_printer {
	pid_t child; /* 0 if none runs */
	int socket;
	struct idset failed; /* IDs */
	unsigned int nr_failures;
};

static char *resolve_function(void *context, unsigned long long *addr, char **module)
{
	const struct site_ref *site = kallsyms_site(context, *addr);

	if (!site || !site->symbol)
		return NULL;
	*addr -= site->offset;
	*module = (char *)site->module;
	return (char *)site->symbol;
}

static struct tep_handle *open_library(struct recording *recording)
{
	const struct record_formats *formats = &recording->formats;
	struct tep_handle *tep = tep_alloc();

	if (!tep)
		return NULL;
	tep_set_file_bigendian(tep,
			       recording->layout.big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_local_bigendian(tep, HOST_BIG_ENDIAN ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tep, recording->layout.long_size);
	tep_set_page_size(tep, recording->layout.page_size);
	tep_set_function_resolver(tep, resolve_function, &recording->names);
	if (formats->printk_formats)
		tep_parse_printk_formats(tep, formats->printk_formats);
	return tep;
}

/* Answers each record with its text and a NUL. */
static void serve(struct recording *recording, int socket)
{
	static uint64_t data[MAX_MESSAGE / sizeof(uint64_t)];
	struct tep_handle *tep = open_library(recording);
	struct trace_seq text;
	ssize_t size;

	trace_seq_init(&text);
	while (tep && (size = recv(socket, data, sizeof(data), 0)) > 0) {
		uint16_t id = load16(data, recording->layout.big_endian);
		const struct format_file *format = record_formats_find(&recording->formats, id);
		struct tep_record record = { .data = data, .size = size };

		if (!tep_find_event(tep, id))
			tep_parse_event(tep, format->text, strlen(format->text), format->system);
		trace_seq_reset(&text);
		tep_print_event(tep, &text, &record, "%s", TEP_PRINT_INFO);
		trace_seq_terminate(&text);
		send(socket, text.buffer, min(text.len + 1, (unsigned int)MAX_MESSAGE), 0);
	}
}

/* The child must leave no message and no core file, and must not outlive inlay. */
static void isolate(void)
{
	int null = open("/dev/null", O_WRONLY);

	dup2(null, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
	prctl(PR_SET_DUMPABLE, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGINT, SIG_IGN);
}

static bool start(struct record_printer *printer, struct recording *recording)
{
	int ends[2];
	pid_t child;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return false;
	child = fork();
	if (!child) {
		close(ends[0]);
		isolate();
		serve(recording, ends[1]);
		_exit(0);
	}
	close(ends[1]);
	if (child < 0) {
		close(ends[0]);
		return false;
	}
	printer->child = child;
	printer->socket = ends[0];
	return true;
}

static void stop(struct record_printer *printer)
{
	if (!printer->child)
		return;
	close(printer->socket);
	kill(printer->child, SIGKILL);
	while (waitpid(printer->child, NULL, 0) < 0 && errno == EINTR)
		;
	printer->child = 0;
}

static bool ask(struct record_printer *printer, const struct raw_record *record, struct writer *out)
{
	struct pollfd answer = { .fd = printer->socket, .events = POLLIN };
	char *room = writer_reserve(out, MAX_MESSAGE);
	ssize_t len;
	int ready;

	if (!room || send(printer->socket, record->data, min(record->size, (uint32_t)MAX_MESSAGE),
			  MSG_NOSIGNAL) < 0)
		return false;
	do
		ready = poll(&answer, 1, TIMEOUT_MS);
	while (ready < 0 && errno == EINTR);
	len = ready > 0 ? recv(printer->socket, room, MAX_MESSAGE, 0) : 0;
	if (len > 0)
		out->len += len - 1;
	return len > 0;
}

static bool print_fields(struct record_printer *printer, struct recording *recording, uint16_t id,
			 const struct raw_record *record, struct writer *out)
{
	if (idset_has(&printer->failed, id) || printer->nr_failures >= MAX_FAILURES)
		return false;
	if ((printer->child || start(printer, recording)) && ask(printer, record, out))
		return true;
	stop(printer);
	printer->nr_failures++;
	idset_add(&printer->failed, id);
	return false;
}

void record_print(struct record_printer **printer, struct recording *recording,
		  const struct raw_record *record, struct writer *out)
{
	uint16_t id = load16(record->data, record->big_endian);
	const struct format_file *format = record_formats_find(&recording->formats, id);

	if (!format) {
		writer_printf(out, "unknown event %u", id);
		return;
	}
	/* The text of trace_printk() starts with the function that called it. */
	if (strcmp(format->name, "bprint") != 0 && strcmp(format->name, "bputs") != 0)
		writer_printf(out, "%s: ", format->name);
	if (!*printer)
		*printer = calloc(1, sizeof(**printer));
	if (!*printer || !print_fields(*printer, recording, id, record, out))
		writer_str(out, "[cannot be printed]");
}

void record_printer_free(struct record_printer *printer)
{
	if (!printer)
		return;
	stop(printer);
	idset_clear(&printer->failed);
	free(printer);
}
