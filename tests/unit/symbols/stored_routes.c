// SPDX-License-Identifier: GPL-2.0-only
/* The frames of tail calls and untraced callers must outlast the vmlinux that they came from. */
#include <string.h>

#include "graph/graph.h"
#include "input/source.h"
#include "support/tap.h"

struct printer {
	struct sink sink;
	struct writer out;
};

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct writer *out = &container_of(sink, struct printer, sink)->out;

	writer_str(out, frame->function->name);
	writer_str(out, "{");
	return out->err;
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	writer_str(&container_of(sink, struct printer, sink)->out, "}");
	return 0;
}

/* With @vmlinux it fills @stored, and without it reads from that. */
static int print_frames(struct printer *printer, const char *vmlinux, struct writer *stored)
{
	static const struct selection everything;
	const struct graph_config graph_config = { .selection = &everything };
	const struct debuginfo_config config = { .vmlinux = vmlinux };
	struct debuginfo *debuginfo __cleanup(debuginfo_release) = NULL;
	struct source *source __cleanup(source_release) = NULL;
	struct symbols *symbols __cleanup(symbols_release) = NULL;
	struct graph *graph __cleanup(graph_release) = NULL;
	const struct event *events;
	int count, err;

	err = source_open("trace.txt", &(struct source_config){}, &source);
	if (err)
		return err;
	if (!vmlinux) {
		source->info.stored_symbols = take(stored->data);
		source->info.stored_symbols_size = stored->len;
	}
	err = debuginfo_new(&config, &debuginfo);
	if (!err)
		err = symbols_open(debuginfo, &source->info, &symbols);
	if (!err)
		err = graph_new(&graph_config, &source->info, symbols, &printer->sink, &graph);
	while (!err && (count = source_read(source, &events)))
		err = count < 0 ? count : graph_feed(graph, events, count);
	if (!err)
		err = graph_finish(graph);
	writer_bytes(&printer->out, "", 1);
	return err || !vmlinux ? err : symbols_export(symbols, stored);
}

int main(void)
{
	struct printer from_file = { { open_frame, close_frame } }, from_stored = from_file;
	struct writer stored = {};

#if !defined(__x86_64__) && !defined(__aarch64__)
	skip("stored routes", "the fixture does not run on this machine");
	return done_testing();
#endif
	if (ok(!chdir(getenv("BUILD") ?: "build") && !chdir("fixture"), "the fixture is built") &&
	    is_int(print_frames(&from_file, "vmlinux", &stored), 0, "the trace is read") &&
	    is_int(print_frames(&from_stored, NULL, &stored), 0, "and again with stored symbols")) {
		ok(strstr(must(from_file.out.data),
			  "file_release{spin_unlock{_raw_spin_unlock{}}}}"),
		   "a tail call has the frames of its jump");
		is_str(from_stored.out.data, from_file.out.data, "the frames are the same");
	}
	writer_clear(&from_file.out);
	writer_clear(&from_stored.out);
	return done_testing();
}
