// The XML parts of a zip archive, each parsed as it is unpacked, so that none is held whole.
#pragma once

#include <expat.h>
#include <zip.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "io/input.hpp"
#include "sources/unpacking.hpp"

namespace ordkit::lab {

/// An element's name and its attributes' names come without their prefixes.
struct XmlElement {
  std::string_view name;
  const char** attributes;

  /// Empty if it is absent.
  std::string_view operator[](std::string_view key) const;
};

/// Any of these may be empty.
struct XmlHandlers {
  std::function<void(const XmlElement&)> start{};
  std::function<void(std::string_view name)> end{};
  std::function<void(std::string_view piece)> text{};
};

class Package {
public:
  explicit Package(Input input);

  [[nodiscard]] const std::string& name() const { return input_.name(); }
  [[nodiscard]] bool has(const std::string& part) const;

  /// Counts bytes that the file has given. Throws past the limit.
  void count_unpacked(std::uintmax_t bytes);

private:
  friend class XmlPart;

  Input input_;
  std::uintmax_t packed_ = 0;
  std::uintmax_t unpacked_ = 0;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, zip_discard};
};

class XmlPart {
public:
  XmlPart(Package& package, const std::string& part, XmlHandlers handlers);
  XmlPart(const XmlPart&) = delete;
  XmlPart& operator=(const XmlPart&) = delete;
  ~XmlPart() = default;

  /// Parses some more. False after the end.
  bool advance();
  /// In place of parsing it: whether its bytes hold that text.
  bool mentions(std::string_view text) &&;

private:
  template <class Body>
  static void handle(void* self, const Body& body);
  std::size_t unpack(void* buffer);
  [[noreturn]] void refuse(std::string_view cause) const;

  Package& package_;
  std::string part_;
  XmlHandlers handlers_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  CallbackFailure failure_;
  std::size_t depth_ = 0;
  std::size_t unreported_bytes_ = 0;
  bool has_ended_ = false;
};

}  // namespace ordkit::lab
