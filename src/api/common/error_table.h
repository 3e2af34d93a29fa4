#pragma once

namespace anywarp::api {

// The two APIs give a failure the same number. A name is null where that API lacks the code.
struct ErrorRow {
  int code;
  const char* driver_name;
  const char* runtime_name;
  const char* text;
};

// Null for an unknown code.
const ErrorRow* find_error(int code);

}  // namespace anywarp::api
