// Turns a program into the scenarios that run.
#pragma once

#include "program/stage_groups.h"

// Clear the groups whether or not this fails.
bool groups_init(Groups *groups, const Program *program, GError **error);
void groups_clear(Groups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)
