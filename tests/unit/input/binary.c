// SPDX-License-Identifier: GPL-2.0-only
/* What each kind of record turns into, from a .part and from the trace.dat made of it. */

#include <sys/stat.h>

#include "support/events.h"
#include "support/synth.h"
#include "support/tap.h"
#include "util/log.h"

#define HARDIRQ 0x08
#define SOFTIRQ 0x10
#define MODULES 0xffffffffc0000000

static struct synth synth;
static int fd;

static void start(struct synth_kernel kernel)
{
	fd = memory_fd();
	synth_start(&synth, &kernel, fd);
}

static void start_old(void)
{
	start((struct synth_kernel){ SYNTH_LINUX_4_14, .function_stream = true, .nr_cpus = 2 });
}

static struct source *finish(void)
{
	struct source *source;

	synth_finish(&synth, true);
	source = must(open_recording(fd, CALL_SITES_AUTO));
	close(fd);
	return source;
}

static void expect_with(enum call_sites call_sites, const char *name, const char *want)
{
	int fds[] = { fd, -1 };
	bool same = true;

	synth_finish(&synth, true);
	fds[1] = converted_fd(fd);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		struct source *source __cleanup(source_release) =
			must(open_recording(fds[i], call_sites));

		for (int pass = 0; same && pass < 2; pass++) {
			const char *got = describe_events(source);

			if (strcmp(got, want) != 0)
				same = is_str(got, want, name);
			source_rewind(source);
		}
		close(fds[i]);
	}
	if (same)
		ok(true, "%s", name);
}

static void expect(const char *name, const char *want)
{
	expect_with(CALL_SITES_AUTO, name, want);
}

static uint64_t func(unsigned int number)
{
	return synth_addr(&synth, number, 4);
}

static uint64_t site(unsigned int number)
{
	return synth_addr(&synth, number, 0x20);
}

static void leaf(int depth, uint64_t addr, uint64_t retaddr)
{
	synth_entry(&synth, depth, addr, retaddr);
	synth_exit(&synth, depth, addr, 5, 0);
}

static void add_symbols(uint64_t since, const char *text)
{
	if (part_write_symbols(synth.part, SYMBOLS_COMPLETE, since, text, strlen(text)))
		abort();
}

static void test_calls(void)
{
	struct source *source __cleanup(source_release) = NULL;
	const struct event *event;

	start((struct synth_kernel){ .nr_cpus = 2 });
	synth_entry(&synth, 0, func(1), site(0));
	synth.flags = HARDIRQ;
	leaf(1, func(2), site(9));
	synth.flags = SOFTIRQ;
	leaf(1, func(3), 0);
	synth.flags = 0;
	synth.cpu = 1;
	synth_exit(&synth, 0, func(1), 50, 0);
	expect("entries, leaves, contexts, and an exit on another CPU",
	       "f1{<f0+20/100|f2()<f9+20/100 hardirq|f3() softirq|}f1");

	start((struct synth_kernel){});
	synth_entry(&synth, 0, func(1), 0);
	synth.pid = 2;
	synth_exit(&synth, 0, func(1), 5, 0);
	leaf(-65536, func(2), 0);
	expect("another task's exit makes no leaf; a negative depth is no call", "f1{|?-2 }f1");

	start((struct synth_kernel){});
	leaf(1024, func(1), 0);
	expect("a depth past the limit is an error", "|error");

	start((struct synth_kernel){ .args = true, .is_32bit = true, .big_endian = true });
	synth_entry(&synth, 3, func(1), 0);
	synth_exit(&synth, 3, func(1), 7, 42);
	synth_exit(&synth, 2, func(2), -7, 0);
	source = finish();
	is_int(source_read(source, &event), 2, "two events");
	ok(event->nr_args == 6 && event->args[0] == 1 && event->args[5] == 6, "arguments");
	ok(event->depth == 3 && event->time_ns == 1000 && event->duration_ns == 7 &&
		   event->retval == 42,
	   "a leaf has its entry's time and its exit's results");
	is_int(event[1].duration_ns, 0, "a negative duration is 0");
}

static void test_names(void)
{
	start((struct synth_kernel){ .hidden_symbols = true });
	leaf(0, func(1), site(0));
	leaf(0, func(2) + 8, func(1));
	expect("a list of patch sites names nothing else",
	       "f1()<ffffffff81000120|0xffffffff8100030c()<ffffffff81000204");

	start((struct synth_kernel){});
	add_symbols(0, "ffffffffc0000100 t second\t[one]\n"
		       "ffffffffc0000000 t first\t[one]\n"
		       "ffffffffc0000000 t alias\t[one]\n"
		       "ffffffffc0000010 t $x\t[one]\n"
		       "ffffffffc0009000 d data\t[one]\n"
		       "0000000000000000 t hidden\t[one]\n"
		       "ffffffffc0005000 t other\t[two]\n"
		       "ffffffffc0000018 t freed_init\t[one]\n");
	leaf(0, MODULES + 4, MODULES + 0x20);
	leaf(0, MODULES + 0x104, MODULES + 0x120);
	leaf(0, MODULES + 0x2004, synth_addr(&synth, SYNTH_NR_FUNCS + 1, 8));
	expect("modules: aliases, the last symbol, freed init code, and the gaps between",
	       "first[one]()<first+20/100|second[one]()<second+20/0|"
	       "0xffffffffc0002004()<ffffffff81004208");

	start((struct synth_kernel){});
	leaf(0, MODULES, 0);
	add_symbols(synth.now, "ffffffffc0000000 t early\t[one]\n");
	leaf(0, MODULES, 0);
	add_symbols(synth.now, "ffffffffc0000000 t late\t[two]\n");
	leaf(0, MODULES, site(1));
	expect("modules that are loaded during the run, at one address",
	       "0xffffffffc0000000()|early[one]()|late[two]()<f1+20/100");
}

static void test_comments(void)
{
	char text[200];

	start((struct synth_kernel){});
	synth_marker(&synth, "*/ }\n 0) | f9() {\n");
	synth_sample(&synth, 4);
	synth_rename(&synth, "init", "sh");
	expect("markers and trace events are passed on, but for inlay's own",
	       "#*/ }\n 0) | f9() {|demo:sample #sample: ratio=25");

	start((struct synth_kernel){});
	snprintf(text, sizeof(text), "#%0150d", 0);
	synth_marker(&synth, text + 1);
	expect("a record with the long form of the header", text);
}

static void test_failing_format(void)
{
	struct source *source __cleanup(source_release) = NULL;

	start((struct synth_kernel){});
	synth_sample(&synth, 0);
	leaf(0, func(1), 0);
	source = finish();
	ok(strstr(describe_events(source), "|f1()"),
	   "a print format that divides by zero is survived");
}

static void test_tasks(void)
{
	for (int era = SYNTH_LINUX_7_3; era <= SYNTH_LINUX_6_13; era++) {
		start((struct synth_kernel){ era });
		synth_new_task(&synth, 7, "init", false);
		synth_switch(&synth, "init", SYNTH_STATE_SLEEPING, 7, "init");
		synth_rename(&synth, "init", "a long task nam");
		leaf(0, func(1), 0);
		expect("a new task, and its new name",
		       "init-7 child of 1|to 7|a long task nam-7 f1()");
	}

	start((struct synth_kernel){ .nr_cpus = 2 });
	synth.pid = 7;
	synth_switch(&synth, "old", SYNTH_STATE_DEAD, 1, "init");
	synth.pid = 7;
	leaf(0, func(1), 0);
	synth.pid = 1;
	leaf(0, func(2), 0);
	expect("a task ends after the calls that follow its last switch",
	       "old-7 to 1|old-7 f1()|old-7 end|f2()");

	start((struct synth_kernel){ .nr_cpus = 2 });
	synth.pid = 7;
	synth_switch(&synth, "old", SYNTH_STATE_DEAD, 1, "init");
	synth.cpu = 1;
	synth_new_task(&synth, 7, "new", true);
	synth.cpu = 0;
	leaf(0, func(1), 0);
	synth.pid = 7;
	leaf(0, func(2), 0);
	expect("a pid that is used again ends once, and starts afresh",
	       "old-7 to 1|old-7 end|new-7 thread of 1|f1()|new-7 f2()");

	start((struct synth_kernel){});
	part_write_tasks(synth.part, &(struct part_task){ 8, 1, "worker" }, 1);
	synth.pid = 8;
	synth_entry(&synth, 0, func(1), 0);
	synth.pid = 1;
	synth_exec(&synth, 8);
	expect("a thread that was there before, and that ends in execve",
	       "worker-8 thread of 1|worker-8 f1{|worker-8 end");
}

static void test_losses(void)
{
	struct source *source __cleanup(source_release) = NULL;

	start((struct synth_kernel){ .nr_cpus = 2 });
	synth_entry(&synth, 0, func(1), 0);
	synth_lose(&synth, STREAM_GRAPH, SYNTH_COUNTED, 12);
	synth.cpu = 1;
	leaf(0, func(2), 0);
	synth_lose(&synth, STREAM_GRAPH, SYNTH_UNREAD, 3);
	synth.cpu = 0;
	synth_exit(&synth, 0, func(1), 5, 0);
	expect("a gap opens at the last record before it, and makes no leaf",
	       "f1{|gap cpu0|f2()|gap cpu1|lost 12 cpu0|}f1|lost 3 cpu1");

	start((struct synth_kernel){});
	synth_lose(&synth, STREAM_GRAPH, SYNTH_MARKED, 20);
	synth_lose(&synth, STREAM_GRAPH, SYNTH_DROPPED, 300);
	leaf(0, func(1), 0);
	synth_lose(&synth, STREAM_GRAPH, SYNTH_COUNTED, 4);
	leaf(0, func(2), 0);
	source = finish();
	is_str(describe_events(source), "gap cpu0|lost 0 cpu0|f1()|gap cpu0|lost 4 cpu0|f2()",
	       "a page may not say how many were lost");
	is_int(source->info.nr_unmarked_lost, 320, "the stats give the rest");
	ok(source->info.losses_counted, "so the sum is exact");
}

static void paired_leaf(int depth, uint64_t addr, uint64_t retaddr)
{
	synth_function(&synth, addr, retaddr);
	leaf(depth, addr, 0);
}

static void test_pairing(void)
{
	start_old();
	synth_function(&synth, func(1), site(0));
	synth_entry(&synth, 0, func(1), 0);
	paired_leaf(1, func(2), synth_addr(&synth, SYNTH_RETURN_TO_HANDLER, 0));
	paired_leaf(1, func(3), site(0));
	expect("both forms of a tail call", "f1{<f0+20/100|f2()<tail|f3()<f0+20/100");

	start_old();
	synth_function(&synth, func(1), site(0));
	paired_leaf(1, func(2), site(8));
	synth.flags = HARDIRQ;
	synth_function(&synth, func(1), site(9));
	synth.flags = 0;
	leaf(0, func(1), 0);
	expect("an interrupt and its entry code between the two records",
	       "f2()<f8+20/100|f1()<f0+20/100");

	start_old();
	synth_function(&synth, func(1), site(5));
	synth_function(&synth, func(2), site(6));
	leaf(0, func(1), 0);
	synth.pid = 2;
	leaf(0, func(2), 0);
	expect("no site from an older record, or from another task", "f1()|?-2 f2()");

	start_old();
	synth_function(&synth, func(1), site(5));
	synth_lose(&synth, STREAM_FUNCTION, SYNTH_COUNTED, 1);
	leaf(0, func(1), 0);
	paired_leaf(0, func(1), site(6));
	expect("no site across a loss", "f1()|f1()<f6+20/100");

	start_old();
	synth.tick = 0;
	paired_leaf(0, func(1), site(5));
	paired_leaf(0, func(2), site(6));
	paired_leaf(0, func(3), site(7));
	paired_leaf(0, func(3), site(8));
	synth.now++;
	expect("equal times give a site only where it is sure",
	       "f1()<f5+20/100|f2()<f6+20/100|f3()|f3()");

	for (int which = CALL_SITES_AUTO; which <= CALL_SITES_FUNCTION; which++) {
		start((struct synth_kernel){ .function_stream = true });
		synth_function(&synth, func(1), site(5));
		leaf(0, func(1), site(6));
		expect_with(which, "a choice of sites where there are both",
			    which == CALL_SITES_FUNCTION ? "f1()<f5+20/100" : "f1()<f6+20/100");
	}
}

static bool feed_ended, feed_closed;

static int feed_wait(void *context, int timeout_ms, uint64_t *size)
{
	*size = lseek(fd, 0, SEEK_END);
	return feed_ended;
}

static void feed_close(void *context)
{
	feed_closed = true;
}

static void test_following(void)
{
	struct part_feed feed = { feed_wait, feed_close, .discard = true };
	struct source *source = NULL;
	const uint8_t page[4096] = {};
	struct stat status;

	start((struct synth_kernel){ .nr_cpus = 2 });
	binary_follow(fd, "live", &feed, &(struct source_config){}, &source);
	must(source);
	leaf(0, func(1), 0);
	is_str(describe_events(source), "idle", "a stream without pages is idle");
	synth_flush(&synth);
	is_str(describe_events(source), "f1()|idle", "a watermark lets records through");

	synth.cpu = 1;
	leaf(0, func(2), 0);
	synth.cpu = 0;
	synth_lose(&synth, STREAM_GRAPH, SYNTH_COUNTED, 2);
	add_symbols(synth.now, "ffffffffc0000000 t late\t[one]\n");
	leaf(0, MODULES, 0);
	for (int i = 0; i < 3000; i++)
		part_write_pages(synth.part, STREAM_GRAPH, 1, page, sizeof(page));
	synth_flush(&synth);
	is_str(describe_events(source), "gap cpu0|f2()|lost 2 cpu0|late[one]()|idle",
	       "late pages, losses and symbols come in order");
	ok(!fstat(fd, &status) && status.st_blocks * 512 < status.st_size / 2,
	   "what was read is given back to the disk");

	part_write_fact(synth.part, "exit_status", "3");
	synth_finish(&synth, true);
	feed_ended = true;
	is_str(describe_events(source), "", "it ends with its feed");
	is_str(trace_info_fact(&source->info, "exit_status"), "3", "with the late facts");
	source_free(source);
	ok(feed_closed, "and closes the feed");
	close(fd);
}

static void test_rewind_after_error(void)
{
	const struct source_config config = { .keep_lines = true, .strict = true };
	struct source *source __cleanup(source_release) = NULL;

	start((struct synth_kernel){});
	synth_marker(&synth, "fine");
	synth.pid = -7;
	leaf(0, func(1), 0);
	synth_finish(&synth, true);
	binary_open(fd, "recording", &config, &source);
	close(fd);
	is_str(describe_events(must(source)), "#fine|error", "if strict, damage is an error");
	source_rewind(source);
	is_str(describe_events(source), "#fine|error", "at the same place after a rewind");
}

static void test_info(void)
{
	struct module_section sections[] = { { ".text", 0x1000 }, { ".init.text", 0x5000 } };
	struct module_info module = { "ext2", "abcd", 0x1000, 0x2000, sections, 2 };
	struct source *source __cleanup(source_release) = NULL;
	const struct trace_info *info;
	int dat;

	start((struct synth_kernel){ .nr_cpus = 3 });
	part_write_module(synth.part, &module);
	part_write_module(synth.part, &module);
	part_write_cost(synth.part, &(struct tracer_cost){ 12.5, 30, 1 });
	part_write_stored_symbols(synth.part, "a\0b", 3);
	synth_finish(&synth, true);
	dat = converted_fd(fd);
	source = must(open_recording(dat, CALL_SITES_AUTO));
	info = &source->info;
	ok(info->nr_cpus == 3 && strcmp(info->build_id, "5a5a5a5a") == 0,
	   "a trace.dat keeps the kernel");
	ok(info->nr_modules == 1 && info->modules->nr_sections == 2 &&
		   info->modules->sections[1].addr == 0x5000,
	   "its modules");
	ok(info->cost.inner_ns == 12.5 && info->cost.outer_ns == 30, "the tracer's cost");
	ok(info->stored_symbols_size == 3 && memcmp(info->stored_symbols, "a\0b", 3) == 0,
	   "and the stored symbols");
	close(dat);
	close(fd);
}

int main(void)
{
	log_set_level(LOG_SILENT);
	test_calls();
	test_names();
	test_comments();
	test_failing_format();
	test_tasks();
	test_losses();
	test_pairing();
	test_following();
	test_rewind_after_error();
	test_info();
	return done_testing();
}
