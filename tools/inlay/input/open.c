// SPDX-License-Identifier: GPL-2.0-only
/* Tells the format of a trace from its content, and makes the source that reads it. */
#include "input/source.h"

#include "format/open.h"
#include "input/binary/binary.h"
#include "input/stacks/folded_line.h"
#include "input/text/formats.h"
#include "util/containers/intern.h"
#include "util/log.h"

/* Files that people mistake for a trace, or pack one in. */
static int refuse_by_magic(const struct stream *stream)
{
	static const struct {
		const char *magic, *what, *remedy;
	} kinds[] = {
		{ "\177ELF", "an ELF file",
		  "a vmlinux goes after -k, and a module after --modules" },
		{ "PERFILE2", "a perf.data file",
		  "for its samples, pipe the output of perf script into inlay fold, flame or profile" },
		{ "BZh9", "compressed with bzip2", "unpack it first with bzip2 -d" },
		{ "\004\"M\030", "compressed with lz4", "unpack it first with lz4 -d" },
		{ "PK\003\004", "a zip archive", "unpack it first with unzip" },
	};
	struct slice start = { stream->data, stream->data + stream->len };
	const char *newline = slice_find(start, "\n");

	/* Folded stacks start with whatever name a task has. */
	if (newline && folded_is_task_stack(text_strip_ends((struct slice){ start.at, newline })))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (slice_starts(start, kinds[i].magic))
			return log_fail(-EINVAL, "%s is not a function_graph trace: it is %s\n%s",
					stream->name, kinds[i].what, kinds[i].remedy);
	return 0;
}

static const char *describe(const char *format, const struct stream *stream)
{
	char text[256];

	snprintf(text, sizeof(text), "%s%s%s", format, stream->encoding ? ", " : "",
		 stream->encoding ?: "");
	return intern(text);
}

static int open_binary(struct stream *stream, const struct source_config *config,
		       struct source **ret)
{
	struct source *source __cleanup(source_release) = NULL;
	int fd __cleanup(fd_release) = stream_to_fd(stream);
	int err;

	if (fd < 0)
		return fd;
	err = binary_open(fd, stream->name, config, &source);
	if (err)
		return err;
	source->info.description = describe(source->info.description, stream);
	if (!source->info.description)
		return -ENOMEM;
	*ret = take(source);
	return 0;
}

static int new_text_source(struct stream *stream, const struct text_survey *survey,
			   const struct source_config *config, struct source **ret)
{
	if (survey->format == FORMAT_STACK_TEXT)
		return stack_text_open(stream, survey, config, ret);
	*ret = survey->format == FORMAT_FOLDED ? folded_source_new(stream, survey, config) :
						 text_source_new(stream, survey, config);
	return *ret ? 0 : -ENOMEM;
}

/* On success the source owns the stream, and *@guarded is NULL. */
static int open_text(struct stream **guarded, const struct source_config *config,
		     struct source **ret)
{
	struct stream *stream = *guarded;
	struct text_survey survey;
	const char *description;
	struct source *source;
	int err = text_survey(stream, &survey);

	if (err)
		return err;
	if (survey.format == FORMAT_FOLDED && !config->accept_folded)
		return log_fail(
			-EINVAL,
			"%s holds folded stacks, which have lost the single calls and their "
			"order\nname the trace they came from, or use inlay flame, tree, browse or diff",
			stream->name);
	description = describe(survey.dialect, stream);
	if (!description)
		return -ENOMEM;
	err = new_text_source(stream, &survey, config, &source);
	if (err)
		return err;
	source->info.name = stream->name;
	source->info.format = survey.format;
	source->info.description = description;
	source->is_stream = !stream->is_file;
	source->bytes_total = stream->file_size;
	*guarded = NULL;
	*ret = source;
	return 0;
}

int source_open(const char *path, const struct source_config *config, struct source **ret)
{
	struct stream *stream __cleanup(stream_release) = NULL;
	int err = stream_open(path, &stream);

	if (err)
		return err;
	err = stream_peek(stream, RECORDING_MAGIC_SIZE);
	if (err)
		return err;
	if (stream->len && recording_matches(stream->data, stream->len))
		return open_binary(stream, config, ret);
	err = refuse_by_magic(stream);
	if (!err && config->rewindable)
		err = stream_spool(&stream);
	if (err)
		return err;
	return open_text(&stream, config, ret);
}
