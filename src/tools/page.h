#pragma once

#include <string>
#include <string_view>

namespace anywarp {

// Puts JSON in place of the @DATA@ in a page's script element, where nothing may look like a tag.
inline std::string fill_page(std::string_view page, std::string_view json) {
  constexpr std::string_view kPlace = "@DATA@";
  std::string escaped;
  for (const char c : json) c == '<' ? escaped.append("\\u003c") : escaped.append(1, c);
  return std::string(page).replace(page.find(kPlace), kPlace.size(), escaped);
}

}  // namespace anywarp
