// SPDX-License-Identifier: GPL-2.0-only
/* The events that text gives, field by field. tests/cli/input/text-*.t check the stacks they make. */
#include <inttypes.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "input/source.h"
#include "support/memory_file.h"
#include "support/tap.h"
#include "util/io/writer.h"
#include "util/log.h"
#include "util/signals.h"

#define RULE " ------------------------------------------\n"

static const struct {
	const char *name, *text, *events;
} cases[] = {
	{ "every column and option",
	  "   20.580704 |   1)   x;y z 7-76   |  d.h1. |               |  a(p=0x1, s=(STRUCT)[0x1:0x2]) { /* <-top+0xcf/0x140 <ffffffffaaf664df> */\n"
	  "   20.580705 |   1)   x;y z 7-76   |  ..s1. |   1.842 us    |    b [m](n=-1); /* <-a+0x5/0x10 [m] <ffffffffc0000005> ret=-2 */\n"
	  "   20.580800 |   1)   x;y z 7-76   |  ...1. | + 99.951 us   |  } /* a ret=0xffff8e4b808a6600 */\n",
	  "entry a d0 c1 x;y z 7/76 at=20580704000 hardirq <-top+cf/140@ffffffffaaf664df\n"
	  "leaf b[m] d1 c1 x;y z 7/76 at=20580705000 ns=1842 ret=fffffffffffffffe softirq <-a[m]+5/10@ffffffffc0000005\n"
	  "exit a d0 c1 x;y z 7/76 at=20580800000 ns=99951 ret=ffff8e4b808a6600\n" },
	{ "durations of every width",
	  " 0)   0.271 us    |  a();\n 0) # 1234.567 us |  a();\n 0) * 12345.67 us |  a();\n"
	  " 0) @ 123456.7 us |  a();\n 0) $ 1234567 us  |  a();\n 0) $ 123456789 us |  a();\n"
	  " 0) $ 18446744073709551 us |  a();\n 0)   -1.500 us   |  a();\n",
	  "leaf a d0 c0 ns=271\nleaf a d0 c0 ns=1234567\nleaf a d0 c0 ns=12345670\n"
	  "leaf a d0 c0 ns=123456700\nleaf a d0 c0 ns=1234567000\nleaf a d0 c0 ns=123456789000\n"
	  "leaf a d0 c0 ns=0\nleaf a d0 c0 ns=0\n" },
	{ "return addresses that are no symbol",
	  " 0) a(); /* <-0xc0123456 */\n 0) a(); /* <-0 */\n 0) a(); /* <-[unknown/kretprobe'd] */\n"
	  " 0) 0xc0100000(); /* <-return_to_handler+0x0/0x40 */\n",
	  "leaf a d0 c0 <-+0/0@c0123456\nleaf a d0 c0\nleaf a d0 c0 <-[unknown/kretprobe'd]+0/0@0\n"
	  "leaf 0xc0100000 d0 c0 tail\n" },
	{ "return values, old and typed",
	  " 0) a(); /* = -22 */\n 0) a(); /* ret=-ENOENT */\n 0) a(); /* ret=ERR_PTR(-ENOMEM) */\n"
	  " 0) a(); /* ret=true */ /* at a.c:1 */\n 0) a(); /* ret=NULL */\n 0) a(); /* ret=12 */\n"
	  " 0) } /* b [m] = 0x1f */ /* error: x */\n",
	  "leaf a d0 c0 ret=ffffffffffffffea\nleaf a d0 c0 ret=fffffffffffffffe\n"
	  "leaf a d0 c0 ret=fffffffffffffff4\nleaf a d0 c0 ret=1\nleaf a d0 c0 ret=0\n"
	  "leaf a d0 c0 ret=c\nexit b[m] d0 c0 ret=1f\n" },
	{ "task names that imitate columns, are unknown, or hold a newline",
	  " 0)   a-1 | b-77   |   1.000 us    |  a();\n 0) 1) |=>-4194303 |   1.000 us    |  a();\n"
	  " 0) abcdefg-4194303 |   1.000 us    |  a();\n 0)    <...>-86    |   1.000 us    |  a();\n"
	  " 0)    a\nb\nc-12    |   1.000 us    |  a();\n 0)    \033[31m-12    |   1.000 us    |  a();\n",
	  "leaf a d0 c0 a-1 | b/77 ns=1000\nleaf a d0 c0 1) |=>/4194303 ns=1000\n"
	  "leaf a d0 c0 abcdefg/4194303 ns=1000\nleaf a d0 c0 ?/86 ns=1000\n"
	  "leaf a d0 c0 a\nb\nc/12 ns=1000\nleaf a d0 c0 \033[31m/12 ns=1000\n" },
	{ "a full name with a number in parentheses",
	  " 0)        (1) x-77        |   1.000 us    |  a();\n",
	  "leaf a d0 c0 (1) x/77 ns=1000\n" },
	{ "a file's banners name each CPU's first task",
	  " 0)   1.000 us    |  a();\n 1)   1.000 us    |  b();\n" RULE
	  " 0)     sh-12      =>    <idle>-0   \n" RULE "\n 0)   1.000 us    |  c();\n",
	  "leaf a d0 c0 sh/12 ns=1000\nleaf b d0 c1 ns=1000\nswitch c0 sh/12 to=0\n"
	  "leaf c d0 c0 <idle>/0 ns=1000\n" },
	{ "an omission may hide a banner",
	  " 0)     sh-12      =>     cat-13    \n 0)   1.000 us    |  a();\n...\n"
	  " 0)   1.000 us    |  a();\n",
	  "switch c0 sh/12 to=13\nleaf a d0 c0 cat/13 ns=1000\nomitted\nleaf a d0 c0 ns=1000\n" },
	{ "losses",
	  "CPU:1 [LOST 370 EVENTS]\n 1) a();\nCPU:2 [LOST EVENTS]\nCPU:3 [5 EVENTS DROPPED]\n"
	  " 1) b();\n[LINE TOO BIG]\n",
	  "lost c1 n=370\nleaf a d0 c1\nlost c2 n=0\nlost c3 n=5\nleaf b d0 c1\nomitted\n" },
	{ "arrows mark an interrupt",
	  " 0)   1.000 us    |  a();\n 0)   ==========> |\n 0)               |  irq() {\n"
	  " 0)   1.000 us    |    a();\n 0)   2.000 us    |  }\n 0)   <========== |\n"
	  " 0)   1.000 us    |  a();\n",
	  "leaf a d0 c0 ns=1000\nentry irq d0 c0 hardirq\nleaf a d1 c0 ns=1000 hardirq\n"
	  "exit d0 c0 ns=2000 hardirq\nleaf a d0 c0 ns=1000\n" },
	{ "flags without a bar, and relative time",
	  "   12 us |   0)   bash-1507    |  d.h1+ 10.000 us   |  a();\n"
	  "   13 us |   0)   bash-1507    |  d..1  0.500 us    |    b();\n",
	  "leaf a d0 c0 bash/1507 at=12000 ns=10000 hardirq\nleaf b d1 c0 bash/1507 at=13000 ns=500\n" },
	{ "a real-time kernel's seven flags", " 0)  dNLh1.. |   1.000 us    |  a();\n",
	  "leaf a d0 c0 ns=1000 hardirq\n" },
	{ "a marker's further lines are no calls",
	  " 0)               |  /* one\n 0)               |  forged() {\n 0)  x-1 => y-2\nend */\n"
	  " 0)   1.000 us    |  a();\n",
	  "leaf a d0 c0 ns=1000\n" },
	{ "trace-cmd: drawn, with flags, in an instance",
	  "  Web Content-7     [002]     5.000000001: funcgraph_entry:                   |  a() {\n"
	  "inst:      a-1 b-7     [002] d.h1.  5.000002: funcgraph_entry:  1.000 us   |    b(); (ret=0x5)\n"
	  "   hello-7       2..s. 5.000003: funcgraph_exit:       + 18.500 us  |  } (0)\n",
	  "entry a d0 c2 Web Content/7 at=5000000001\n"
	  "leaf b d1 c2 a-1 b/7 at=5000002000 ns=1000 ret=5 hardirq\n"
	  "exit d0 c2 hello/7 at=5000003000 ns=18500 softirq\n" },
	{ "trace-cmd: raw, and without its plugin",
	  "sh-7 [001] 5.000001: funcgraph_entry: func=0xffffffff81000000 depth=2\n"
	  "sh-7 [001] 5.000002: funcgraph_exit: func=0xffffffff81000000 calltime=0x10 rettime=0x30 overrun=0x0 depth=2\n"
	  "sh-7 [001] 5.000003: fgraph_retaddr_entry: --> a (3) <- top\n"
	  "sh-7 [001] 5.000004: funcgraph_exit: <-- a (3) (start: 10  end: 1a) over: 0 retval: 7\n",
	  "entry 0xffffffff81000000 d2 c1 sh/7 at=5000001000\n"
	  "exit 0xffffffff81000000 d2 c1 sh/7 at=5000002000 ns=32\n"
	  "entry a d3 c1 sh/7 at=5000003000\nexit a d3 c1 sh/7 at=5000004000 ns=10 ret=7\n" },
	{ "inlay's own frames, chains and tasks",
	  "# task: sh-12\n 0)               |  u [m]() { /* (untraced) */\n"
	  " 0)               |    i() > j() { /* (inline, inferred) */ /* at a.c:1 */\n"
	  " 0)               |      a();\n 0) ~ 1.000 us    |    } /* i > j (inline, inferred) */\n"
	  "# task: cat-13\n 0)               |  a();\n",
	  "open u[m] d0 c0 sh/12 untraced\nopen i d1 c0 sh/12 inferred\n"
	  "open j d1 c0 sh/12 inferred joined\nleaf a d2 c0 sh/12\n"
	  "close j d1 c0 sh/12 ns=1000 inferred\nclose i d1 c0 sh/12 ns=1000 inferred joined\n"
	  "leaf a d0 c0 cat/13\n" },
	{ "lost indentation leaves the depth unknown",
	  "0) | a() {\n0) 1.000 us | b();\n0) 2.000 us | }\n",
	  "entry a d-1 c0\nleaf b d-1 c0 ns=1000\nexit d-1 c0 ns=2000\n" },
};

static void describe_symbol(struct writer *out, const char *name, const char *module)
{
	writer_str(out, name ?: "");
	if (module)
		writer_printf(out, "[%s]", module);
}

static void describe_values(struct writer *out, const struct event *event)
{
	static const char *const flags[] = {
		[3] = " hardirq", " softirq", " tail", " untraced", " inferred", [10] = " joined",
	};
	const struct site_ref *site = event->site;

	if (event->flags & EVENT_HAS_TIME)
		writer_printf(out, " at=%" PRIu64, event->time_ns);
	if (event->flags & EVENT_HAS_DURATION)
		writer_printf(out, " ns=%" PRIu64, event->duration_ns);
	if (event->flags & EVENT_HAS_RETVAL)
		writer_printf(out, " ret=%" PRIx64, event->retval);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (flags[i] && (event->flags & BIT(i)))
			writer_str(out, flags[i]);
	if (!site)
		return;
	writer_str(out, " <-");
	describe_symbol(out, site->symbol, site->module);
	writer_printf(out, "+%" PRIx64 "/%" PRIx64 "@%" PRIx64, site->offset, site->size,
		      site->addr);
}

static void describe_event(struct writer *out, const struct event *event)
{
	static const char *const types[EVENT_IDLE] = {
		"entry",
		"exit",
		"leaf",
		"open",
		"close",
		[EVENT_LOST] = "lost",
		[EVENT_OMITTED] = "omitted",
		[EVENT_SWITCH] = "switch",
	};

	writer_str(out, types[event->type]);
	if (event->func) {
		writer_char(out, ' ');
		describe_symbol(out, event->func->name, event->func->module);
	}
	if (event->type <= EVENT_FRAME_CLOSE)
		writer_printf(out, " d%d", event->depth);
	if (event->type != EVENT_OMITTED)
		writer_printf(out, " c%d", event->cpu);
	if (event->pid != PID_UNKNOWN)
		writer_printf(out, " %s/%d", event->comm ?: "?", event->pid);
	if (event->type == EVENT_SWITCH)
		writer_printf(out, " to=%d", event->other_pid);
	if (event->type == EVENT_LOST)
		writer_printf(out, " n=%" PRIu64, event->nr_lost);
	describe_values(out, event);
	writer_char(out, '\n');
}

static struct source *open_path(const char *path, struct source_config config)
{
	struct source *source = NULL;

	source_open(path, &config, &source);
	return must(source);
}

static struct source *open_text(const char *text, struct source_config config)
{
	return open_path(memory_file(text, strlen(text)), config);
}

/* With keep_lines, the lines and not the events. */
static const char *describe(struct source *source, bool lines, struct writer *out)
{
	const struct event *events;
	int count;

	out->len = 0;
	while ((count = source_read(source, &events)) > 0) {
		for (const struct event *event = events; event < events + count; event++) {
			if (!lines && event->type != EVENT_IDLE)
				describe_event(out, event);
			else if (event->line &&
				 (event->type == EVENT_TEXT || !(event->flags & EVENT_JOINED)))
				writer_printf(out, "%.*s\n", event->line->len, event->line->data);
		}
	}
	return count ? NULL : writer_string(out);
}

static void test_cases(void)
{
	struct writer out __cleanup(writer_clear) = {};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct source *source __cleanup(source_release) =
			open_text(cases[i].text, (struct source_config){});
		struct source *kept __cleanup(source_release) =
			open_text(cases[i].text, (struct source_config){ .keep_lines = true });

		is_str(describe(source, false, &out), cases[i].events, cases[i].name);
		is_str(source_rewind(source) ? NULL : describe(source, false, &out),
		       cases[i].events, "... and again after a rewind");
		is_str(describe(kept, true, &out), cases[i].text, "... and each line is kept once");
	}
}

static void test_rewind_after_error(void)
{
	struct source *source __cleanup(source_release) =
		open_text(" 0)   1.000 us    |  f();\n 0)   1.000 us    |  g(\n"
			  " 0)   1.000 us    |  h();\n",
			  (struct source_config){ .strict = true });
	const struct event *events;
	int count;

	log_set_level(LOG_SILENT);
	count = source_read(source, &events);
	ok(count > 0, "the events before a bad line come first");
	is_int(source_read(source, &events), -EBADMSG, "then its error");
	is_int(source_rewind(source) ?: source_read(source, &events), count,
	       "which a rewind forgets");
	is_int(source_read(source, &events), -EBADMSG, "until that line comes again");
	log_set_level(LOG_ERROR);
}

static bool span_is(const struct event_line *line, struct span span, const char *want)
{
	return span.end - span.start == strlen(want) &&
	       !memcmp(line->data + span.start, want, strlen(want));
}

static void test_spans(void)
{
#define LINE " 1) + 11.567 us   |      fput(file=0x1); /* <-filp_close+0x2b/0x40 ret=0x1f */"
	/* The parser reads the first and the last, and the caches the two between. */
	struct source *source __cleanup(source_release) =
		open_text(LINE "\n" LINE "\n" LINE "\r\n> \033[1m" LINE "\n",
			  (struct source_config){ .keep_lines = true });
	const struct event *events;
	int count = source_read(source, &events);

	is_int(count, 4, "four lines give four events");
	for (int i = 0; i < count; i++) {
		const struct event_line *line = events[i].line;

		ok(span_is(line, (struct span){ 0, line->len }, LINE) &&
			   span_is(line, line->duration, "+ 11.567 us   ") &&
			   span_is(line, line->indent, "    ") &&
			   span_is(line, line->head, "fput(file=0x1)") &&
			   span_is(line, line->retaddr, "<-filp_close+0x2b/0x40") &&
			   span_is(line, line->retval, "ret=0x1f") && events[i].retval == 0x1f,
		   "the spans of line %d are exact", i + 1);
	}
}

static void test_info(void)
{
	struct source *source __cleanup(source_release) =
		open_text("# function_graph latency trace v1.1.5 on 5.10.60\n# (M:preempt #P:6)\n"
			  " 0)   6.000 us    |    } /* a */\n 0)   7.000 us    |    } /* b */\n",
			  (struct source_config){});

	is_int(source->info.content, TRACE_HAS_CPU | TRACE_HAS_DURATION | TRACE_EXITS_ONLY,
	       "a trace of exits is known as such before its first event");
	is_str(source->info.release, "5.10.60", "the header gives the release");
	is_int(source->info.nr_cpus, 6, "the header gives the number of CPUs");
}

/* Each read() of such a socket returns what one write() sent. */
static int make_socket_stdin(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) || dup2(ends[0], STDIN_FILENO) < 0)
		abort();
	close(ends[0]);
	return ends[1];
}

static const char *describe_in_pieces(const char *text, size_t size, struct writer *out)
{
	struct source *source __cleanup(source_release) = NULL;
	int fd = make_socket_stdin();
	const char *result;
	pid_t writer = fork();

	if (!writer) {
		for (size_t at = 0, len = strlen(text); at < len; at += size)
			if (write(fd, text + at, min(size, len - at)) < 0)
				break;
		_exit(0);
	}
	close(fd);
	source = open_path("-", (struct source_config){});
	result = describe(source, false, out);
	waitpid(writer, NULL, 0);
	return result;
}

static void test_read_sizes(void)
{
	struct writer whole __cleanup(writer_clear) = {}, pieces __cleanup(writer_clear) = {};
	struct writer text __cleanup(writer_clear) = {};
	static const size_t sizes[] = { 1, 2, 7, 61, 500 };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(cases); i++)
		writer_str(&text, cases[i / 2].text);
	describe_in_pieces(must((void *)writer_string(&text)), text.len, &whole);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		ok(whole.len > text.len / 4 &&
			   !strcmp(describe_in_pieces(text.data, sizes[i], &pieces) ?: "",
				   whole.data),
		   "reads of %zu bytes give the same events", sizes[i]);
	is_str(describe_in_pieces(" 0) a();\n 0)  sh-12 => cat-13\n 0) b();\n", 5, &pieces),
	       "leaf a d0 c0\nswitch c0 sh/12 to=13\nleaf b d0 c0 cat/13\n",
	       "in a stream, the task before the first banner is unknown");
}

static void test_waiting(void)
{
	static const char text[] =
		" 0)               |  a() {\n 0)   1.000 us    |    b();\n 0)   2.0";
	int fd __cleanup(fd_release) = make_socket_stdin();
	struct source *source __cleanup(source_release) = NULL;
	const struct event *events;

	if (write(fd, text, strlen(text)) < 0)
		abort();
	source = open_path("-", (struct source_config){});
	ok(source->is_stream && source_read(source, &events) == 2,
	   "an open stream gives the whole lines it has");
	ok(source_read(source, &events) == 1 && events->type == EVENT_IDLE, "then it is idle");
	signals_catch();
	raise(SIGUSR1);
	is_int(source_read(source, &events), 0, "a signal ends it");
}

int main(void)
{
	log_set_level(LOG_ERROR);
	test_cases();
	test_rewind_after_error();
	test_spans();
	test_info();
	test_read_sizes();
	test_waiting();
	return done_testing();
}
