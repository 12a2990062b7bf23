/* The runtime for C, and for languages that can call C. docs/c-api.md has the rules; the C++ headers beside this one
 * say more about each call.
 *
 * Text that goes in is UTF-8 and ends with a zero. A struct of options may be zeroed, or null, for the defaults. */
#ifndef DANDORI_DANDORI_H
#define DANDORI_DANDORI_H

#include "c/agents.h"
#include "c/basics.h"
#include "c/capture.h"
#include "c/layers.h"
#include "c/library.h"
#include "c/planning.h"
#include "c/profile.h"
#include "c/saves.h"
#include "c/space.h"
#include "c/state.h"
#include "c/steering.h"
#include "c/warp.h"

#endif
