// Where an output's path leads: to a file that can be replaced, to a standard stream, or to neither.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Whether the path is NULL or "-".
bool outfile_means_stdout(const char *path);

// The regular file, existing or not, that outfile_open would replace, or NULL if it would write directly. The caller
// frees it.
char *outfile_destination(const char *path);

// Standard output or standard error, if the path means it or leads to the same file. Otherwise NULL.
FILE *outfile_standard_stream(const char *path);

// Whether a path is given and leads to standard output, so that a report must not go there too.
bool outfile_names_stdout(const char *path);
