#include "sources/workbook/package.hpp"

#include <cstring>

#include "ordkit/text.hpp"

namespace ordkit::lab {
namespace {

constexpr int piece_bytes = 1 << 17;

std::string_view without_prefix(const char* name) {
  const char* start = name;
  for (; *name != '\0'; ++name) start = *name == ':' ? name + 1 : start;
  return {start, name};
}

}  // namespace

std::string_view XmlElement::operator[](std::string_view key) const {
  for (const char* const* pair = attributes; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == key) return pair[1];
  }
  return {};
}

Package::Package(Input input) : input_(std::move(input)) {
  int code = 0;
  archive_.reset(zip_open(input_.seekable_path().c_str(), ZIP_RDONLY, &code));
  if (!archive_) refuse_damaged(name(), "it starts as a zip archive, but does not end as one");
  packed_ = input_.size();
}

bool Package::has(const std::string& part) const {
  return zip_name_locate(archive_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void Package::count_unpacked(std::uintmax_t bytes) {
  limit_unpacking(unpacked_ += bytes, packed_, name());
}

template <class Body>
void XmlPart::handle(void* self, const Body& body) {
  XmlPart& part = *static_cast<XmlPart*>(self);
  part.unreported_bytes_ = 0;
  if (!part.failure_.survives([&] { body(part); })) XML_StopParser(part.parser_.get(), XML_FALSE);
}

XmlPart::XmlPart(Package& package, const std::string& part, XmlHandlers handlers)
    : package_(package),
      part_(part),
      handlers_(std::move(handlers)),
      file_(zip_fopen(package.archive_.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose),
      parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  if (!file_) refuse(zip_strerror(package.archive_.get()));
  if (!parser_) throw std::bad_alloc();
  // The size that it claims may be false, but if it is true, this saves unpacking.
  if (zip_stat_t claim;
      zip_stat(package.archive_.get(), part.c_str(), ZIP_FL_NOCASE, &claim) == 0) {
    limit_unpacking(claim.size, std::min<std::uintmax_t>(claim.comp_size, package.packed_),
                    package.name());
  }

  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(),
                             [](void* self, const char* name, const char** attributes) {
                               handle(self, [&](XmlPart& it) {
                                 constexpr std::size_t deepest = 64;
                                 if (++it.depth_ > deepest) {
                                   it.refuse("its elements are nested too deeply");
                                 }
                                 if (it.handlers_.start) {
                                   it.handlers_.start({without_prefix(name), attributes});
                                 }
                               });
                             });
  XML_SetEndElementHandler(parser_.get(), [](void* self, const char* name) {
    handle(self, [&](XmlPart& it) {
      --it.depth_;
      if (it.handlers_.end) it.handlers_.end(without_prefix(name));
    });
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
    handle(self, [&](XmlPart& it) {
      if (it.handlers_.text) it.handlers_.text({text, static_cast<std::size_t>(size)});
    });
  });
  XML_SetStartDoctypeDeclHandler(
      parser_.get(), [](void* self, const char*, const char*, const char*, int) {
        handle(self, [](XmlPart& it) { it.refuse("it declares entities, as no workbook does"); });
      });
}

std::size_t XmlPart::unpack(void* buffer) {
  const zip_int64_t count = zip_fread(file_.get(), buffer, piece_bytes);
  if (count < 0) refuse(zip_file_strerror(file_.get()));
  package_.count_unpacked(static_cast<std::uintmax_t>(count));
  return static_cast<std::size_t>(count);
}

bool XmlPart::mentions(std::string_view text) && {
  std::string bytes(text.size() + piece_bytes, ' ');
  while (const std::size_t count = unpack(&bytes[text.size()])) {
    if (memmem(bytes.data(), text.size() + count, text.data(), text.size()) != nullptr) return true;
    std::memmove(bytes.data(), &bytes[count], text.size());
  }
  return false;
}

bool XmlPart::advance() {
  if (has_ended_) return false;
  void* const buffer = XML_GetBuffer(parser_.get(), piece_bytes);
  if (buffer == nullptr) throw std::bad_alloc();
  const std::size_t count = unpack(buffer);
  unreported_bytes_ += count;
  if (unreported_bytes_ > 4 * max_cell_bytes) refuse("a tag does not end");
  has_ended_ = count == 0;
  const XML_Status status =
      XML_ParseBuffer(parser_.get(), static_cast<int>(count), has_ended_ ? 1 : 0);
  failure_.rethrow();
  if (status != XML_STATUS_OK) refuse(XML_ErrorString(XML_GetErrorCode(parser_.get())));
  return true;
}

void XmlPart::refuse(std::string_view cause) const {
  refuse_damaged(package_.name(), concat(part_, ": ", cause));
}

}  // namespace ordkit::lab
