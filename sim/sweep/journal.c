#include "sweep/journal.h"

#include "base/file_use.h"
#include "base/number.h"
#include "base/outfile.h"
#include "output/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct Journal {
  char *path, *partial;
  Record *record;
  RowStats *stats;
  FILE *stream;
};

static bool fail(const char *path, GError **error) {
  return error_set(error, ERROR_FAILURE, "cannot write %s: %s", path, g_strerror(errno));
}

static bool exists(const char *path) { return g_file_test(path, G_FILE_TEST_EXISTS); }

static bool has_record(const char *csv_path) {
  g_autofree char *path = record_path(csv_path);
  return exists(path);
}

static bool read_own_record(const Journal *journal, const char *csv_path, Record *found, GError **error) {
  if (!record_read(found, csv_path, error)) return false;
  const Record *ours = journal->record;
  g_autofree char *command = record_command_line(found);
  if (strcmp(found->fingerprint, ours->fingerprint) != 0)
    return error_set(error, ERROR_INPUT,
                     "%s: it comes from another sweep, or its scenario, its points or the version of dmatile have "
                     "changed since. It was made by: %.500s",
                     csv_path, command);
  if (found->shard.number != ours->shard.number || found->shard.count != ours->shard.count)
    return error_set(error, ERROR_INPUT, "%s: it holds another share of the points. It was made by: %.500s", csv_path,
                     command);
  return true;
}

// Unlike flock, this lock is not inherited, so it ends with this process and not with the last of its workers.
static bool open_locked(Journal *journal, GError **error) {
  struct stat existing;
  const bool replaces = stat(journal->path, &existing) == 0;
  if (replaces && access(journal->path, W_OK) != 0) return fail(journal->path, error);
  journal->stream = fopen(journal->partial, "a+e");
  if (!journal->stream) return fail(journal->path, error);
  const int descriptor = fileno(journal->stream);
  // A file system without locks fails in other ways, which is no reason to stop.
  if (fcntl(descriptor, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 && (errno == EAGAIN || errno == EACCES))
    return error_set(error, ERROR_INPUT, "%s: another sweep is writing it now", journal->path);
  if (replaces) fchmod(descriptor, existing.st_mode & 0777);
  return true;
}

static bool keep_first(Journal *journal, off_t length, const GString *header, GError **error) {
  if (fseeko(journal->stream, length, SEEK_SET) != 0 || ftruncate(fileno(journal->stream), length) != 0)
    return fail(journal->partial, error);
  if (length == 0) fwrite(header->str, 1, header->len, journal->stream);
  return true;
}

// The old rows are removed before the new record is written, so that a record never describes another sweep's rows.
static bool start_afresh(Journal *journal, const GString *header, GError **error) {
  if (!open_locked(journal, error)) return false;
  g_autofree char *old_record = record_path(journal->partial);
  if (unlink(old_record) == 0)
    terminal_note("starting again, in place of the unfinished %s; --resume would have continued it", journal->partial);
  return keep_first(journal, 0, header, error) && record_write(journal->record, journal->partial, error);
}

static bool continue_partial(Journal *journal, const GString *header, GError **error) {
  g_auto(Record) found = {0};
  if (!read_own_record(journal, journal->partial, &found, error) || !open_locked(journal, error)) return false;
  rewind(journal->stream);
  const off_t length = row_stats_add_file(journal->stats, journal->stream, header);
  if (ferror(journal->stream))
    return error_set(error, ERROR_FAILURE, "cannot read %s: %s", journal->partial, g_strerror(errno));
  terminal_note("resuming %s after %s rows", journal->partial, number_brief((double)journal->stats->rows).text);
  return keep_first(journal, length, header, error);
}

static bool accept_finished(Journal *journal, const GString *header, GError **error) {
  g_auto(Record) found = {0};
  if (!read_own_record(journal, journal->path, &found, error) ||
      !row_stats_verify_file(journal->stats, journal->path, &found, header, error))
    return false;
  terminal_note("%s is already finished", journal->path);
  return true;
}

static bool resume_or_start(Journal *journal, const GString *header, GError **error) {
  const bool unfinished = has_record(journal->partial);
  // A partial file without a record is that of a sweep that stopped before its first row.
  if (!unfinished && (exists(journal->partial) || !exists(journal->path))) return start_afresh(journal, header, error);
  if (unfinished ? continue_partial(journal, header, error) : accept_finished(journal, header, error)) return true;
  return error_prefix(error, "cannot resume: ");
}

static bool declare_side_files(const Journal *journal, GError **error) {
  g_autofree char *record = record_path(journal->path), *partial_record = record_path(journal->partial);
  const char *const paths[] = {journal->partial, record, partial_record};
  for (size_t p = 0; p < G_N_ELEMENTS(paths); p++) {
    g_autofree char *label = g_strdup_printf("%s (written along with %s)", paths[p], journal->path);
    if (!file_use_output(paths[p], label, error)) return false;
  }
  return true;
}

Journal *journal_open(const char *path, const GString *header, Record *record, RowStats *stats, bool resume,
                      GError **error) {
  Journal *journal = g_new(Journal, 1);
  *journal = (Journal){g_strdup(path), g_strconcat(path, ".partial", NULL), record, stats, NULL};
  if (declare_side_files(journal, error) &&
      (resume ? resume_or_start(journal, header, error) : start_afresh(journal, header, error)))
    return journal;
  journal_free(journal);
  return NULL;
}

void journal_free(Journal *journal) {
  if (journal->stream) fclose(journal->stream);
  g_free(journal->path);
  g_free(journal->partial);
  g_free(journal);
}

FILE *journal_stream(const Journal *journal) { return journal->stream; }

const char *journal_name(const Journal *journal) { return journal->partial; }

static bool move_with_record(const char *from, const char *to, GError **error) {
  g_autofree char *record_from = record_path(from), *record_to = record_path(to);
  if (rename(from, to) != 0) return fail(to, error);
  return !exists(record_from) || rename(record_from, record_to) == 0 || fail(record_to, error);
}

static bool holds_only_errors(const char *path) {
  g_auto(Record) record = {0};
  return record_read(&record, path, NULL) && record.errors == shard_rows(record.shard, record.points);
}

// A sweep with errors has failed, and a sweep that fails must not cost the user an earlier file.
static bool set_old_file_aside(const Journal *journal, GError **error) {
  if (journal->stats->errors == 0 || !exists(journal->path) || holds_only_errors(journal->path)) return true;
  g_autoptr(GString) aside = g_string_new(NULL);
  int number = 1;
  do g_string_printf(aside, "%s.old%d", journal->path, number++);
  while (exists(aside->str) || has_record(aside->str));
  terminal_note("since this sweep had errors, the earlier %s is kept as %s", journal->path, aside->str);
  return move_with_record(journal->path, aside->str, error);
}

bool journal_commit(Journal *journal, GError **error) {
  if (!journal->stream) return true;
  if (!outfile_flush(journal->stream, journal->partial, error)) return false;
  // Network file systems report a full disk only now.
  if (fsync(fileno(journal->stream)) != 0) return fail(journal->partial, error);
  journal->record->finished = true;
  journal->record->errors = journal->stats->errors;
  journal->record->checksum = journal->stats->checksum;
  return record_write(journal->record, journal->partial, error) && set_old_file_aside(journal, error) &&
         move_with_record(journal->partial, journal->path, error);
}
