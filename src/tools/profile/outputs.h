#pragma once

#include "tools/profile/recording.h"

namespace anywarp::profile {

std::string render_tables(const Recording& recording);
// In Chrome's trace event format.
std::string render_trace(const Recording& recording);
// The totals and the counts, as docs/profile.md describes them.
std::string render_json(const Recording& recording);
// One page that loads nothing.
std::string render_html(const Recording& recording);

}  // namespace anywarp::profile
