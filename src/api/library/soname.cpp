// The one file that is compiled for each soname.

#include "api/library/exports.h"

const int anywarp::library::kSoname = ANYWARP_SONAME;
