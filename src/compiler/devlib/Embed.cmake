# Writes the bytes of INPUT to OUTPUT as the definition of device_library_bitcode().
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${hex})
file(WRITE ${OUTPUT} "#include \"compiler/devlib/bitcode.h\"
std::string_view anywarp::device_library_bitcode() {
  alignas(4) static constexpr char kBytes[] = \"${escaped}\";
  return {kBytes, sizeof kBytes - 1};
}
")
