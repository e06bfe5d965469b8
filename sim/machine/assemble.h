#pragma once

#include "machine/parts.h"

// Builds the launch's clusters and cores, and as many copies of each link, engine and ring as its stage calls for.
void assemble(Launch *launch);
