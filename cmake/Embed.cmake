# cmake -DOUTPUT=file.cpp -DFILES=a;b -P Embed.cmake defines ordkit::lab::resource() for the files.
set(cases "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  file(READ "${file}" bytes HEX)
  file(SIZE "${file}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND cases "  if (name == \"${name}\") return {\"${bytes}\", ${size}};\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"io/resources.hpp\"

#include <stdexcept>

#pragma GCC diagnostic ignored \"-Woverlength-strings\"

std::string_view ordkit::lab::resource(std::string_view name) {
${cases}  throw std::out_of_range(std::string(name));
}
")
