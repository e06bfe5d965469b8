// A validation as tables. Text rounds the figures; CSV and JSON do not.
#pragma once

#include "analysis/validate/validation.h"
#include "output/table.h"

// The columns that follow a point's own in the tables of rows, up to a NULL.
extern const char *const VALIDATION_COLUMNS[];

// A row for each model in each group of these names. With no name, it covers all points.
void validation_write_summary(const Validation *validation, const char *const *by, FILE *stream, Format format);

// The points with these numbers, or all of them if `rows` is NULL.
bool validation_write_rows(const Validation *validation, const GArray *rows, FILE *stream, Format format,
                           GError **error);

// The same for people: each point's line, its errors, and those of its columns that differ between points.
bool validation_write_brief_rows(const Validation *validation, const GArray *rows, FILE *stream, GError **error);
