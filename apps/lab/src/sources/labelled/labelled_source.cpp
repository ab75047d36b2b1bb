#include "sources/labelled/labelled_source.hpp"

#include <readstat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <functional>

#include "sources/labelled/variable.hpp"
#include "sources/unpacking.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

std::string_view view_of(const char* text) { return text == nullptr ? std::string_view() : text; }

/// A single-precision 0.1 is 0.1, as the program shows and exports it.
double number_of(readstat_value_t value) {
  if (readstat_value_type(value) != READSTAT_TYPE_FLOAT) return readstat_double_value(value);
  std::array<char, 32> text{};
  const auto written = std::to_chars(text.begin(), text.end(), readstat_float_value(value));
  return parse_plain_number({text.data(), written.ptr});
}

bool is_string(readstat_value_t value) {
  return readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING;
}

/// One pass of ReadStat over the file. Without `value`, it skips the rows.
struct Pass {
  /// False to skip the variable's values.
  std::function<bool(const readstat_variable_t&, std::string_view label_set)> variable{};
  std::function<void(std::string_view label_set, readstat_value_t, std::string_view label)> label{};
  std::function<void(readstat_variable_t&, readstat_value_t)> value{};
  std::size_t first_row = 0;
  std::size_t most_rows = 0;  ///< 0 for all.
  CallbackFailure failure{};
  std::size_t name_bytes = 1'024;

  /// ReadStat points into Stata's fields of fixed width, which a damaged file may leave unended.
  static int learn_name_bytes(readstat_metadata_t* metadata, void* self) {
    const int release = readstat_get_file_format_version(metadata);
    const std::size_t older = release < 110 ? 9 : 33;
    static_cast<Pass*>(self)->name_bytes = release < 118 ? older : 129;
    return READSTAT_HANDLER_OK;
  }

  [[nodiscard]] std::string_view name_of(const char* label_set) const {
    return label_set == nullptr ? "" : std::string_view(label_set, strnlen(label_set, name_bytes));
  }

  template <class Body>
  static int handle(void* self, const Body& body) {
    Pass& pass = *static_cast<Pass*>(self);
    return pass.failure.survives([&] { body(pass); }) ? READSTAT_HANDLER_OK
                                                      : READSTAT_HANDLER_ABORT;
  }

  void attach_to(readstat_parser_t* parser) const {
    readstat_set_row_offset(parser, static_cast<long>(first_row));
    readstat_set_row_limit(parser, static_cast<long>(most_rows));
    readstat_set_variable_handler(
        parser, [](int, readstat_variable_t* found, const char* label_set, void* self) {
          bool is_wanted = true;
          const int status = handle(self, [&](Pass& pass) {
            is_wanted = pass.variable(*found, pass.name_of(label_set));
          });
          return is_wanted ? status : int{READSTAT_HANDLER_SKIP_VARIABLE};
        });
    if (label) {
      readstat_set_value_label_handler(
          parser, [](const char* label_set, readstat_value_t code, const char* text, void* self) {
            return handle(self, [&](Pass& pass) {
              pass.label(pass.name_of(label_set), code, view_of(text));
            });
          });
    }
    if (value) {
      readstat_set_value_handler(
          parser, [](int, readstat_variable_t* owner, readstat_value_t cell, void* self) {
            return handle(self, [&](Pass& pass) { pass.value(*owner, cell); });
          });
    }
  }
};

/// ReadStat's own reader has no buffer, and makes a system call for each row.
void read_through(std::FILE* file, readstat_parser_t* parser) {
  readstat_set_io_ctx(parser, file);
  readstat_set_open_handler(parser, [](const char*, void*) { return 0; });
  readstat_set_close_handler(parser, [](void*) { return 0; });
  readstat_set_update_handler(
      parser, [](long, readstat_progress_handler, void*, void*) { return READSTAT_OK; });
  readstat_set_read_handler(parser, [](void* bytes, std::size_t count, void* self) {
    return static_cast<ssize_t>(std::fread(bytes, 1, count, static_cast<std::FILE*>(self)));
  });
  readstat_set_seek_handler(
      parser, [](readstat_off_t offset, readstat_io_flags_t origin, void* self) -> readstat_off_t {
        constexpr std::array origins{SEEK_SET, SEEK_CUR, SEEK_END};
        auto* const stream = static_cast<std::FILE*>(self);
        return fseeko(stream, offset, origins[origin]) == 0 ? ftello(stream) : -1;
      });
}

class LabelledSource final : public Source {
public:
  LabelledSource(Input input, Format format, ReadOptions options)
      : input_(std::move(input)),
        path_(input_.seekable_path()),
        format_(format),
        options_(std::move(options)),
        finder_(read_variables(), name()) {}

  [[nodiscard]] const std::string& name() const override { return input_.name(); }
  [[nodiscard]] const ColumnFinder& columns() const override { return finder_; }
  [[nodiscard]] const ReadOptions& options() const override { return options_; }

  Frame read_all(std::span<const Request> requests, const Context& context) override {
    return read(requests, 0, context);
  }

  /// The batches are large, since a compressed file is unpacked from its start for each.
  std::optional<Frame> read_some(std::span<const Request> requests,
                                 const Context& context) override {
    constexpr std::size_t cells_at_once = 1U << 22U;
    if (has_ended_) return std::nullopt;
    Frame batch = read(requests, 1 + cells_at_once / (requests.size() + 1), context);
    return batch.origin.lines.empty() ? std::nullopt : std::optional(std::move(batch));
  }

private:
  void run(Pass pass) const {
    static const std::map<Format, decltype(&readstat_parse_dta)> parse{
        {Format::stata, readstat_parse_dta},
        {Format::spss, readstat_parse_sav},
        {Format::spss_portable, readstat_parse_por},
        {Format::sas, readstat_parse_sas7bdat},
        {Format::sas_transport, readstat_parse_xport}};
    const std::unique_ptr<readstat_parser_t, decltype(&readstat_parser_free)> parser(
        readstat_parser_init(), readstat_parser_free);
    if (!parser) throw std::bad_alloc();
    const InputFile file = open_input(path_);
    read_through(file.get(), parser.get());
    pass.attach_to(parser.get());
    if (format_ == Format::stata) {
      readstat_set_metadata_handler(parser.get(), Pass::learn_name_bytes);
    }
    if (!options_.encoding.empty()) {
      readstat_set_file_character_encoding(parser.get(), options_.encoding.c_str());
    }
    const readstat_error_t error = parse.at(format_)(parser.get(), path_.c_str(), &pass);
    pass.failure.rethrow();
    if (std::ferror(file.get()) != 0) throw_system_error("read", name());
    if (error == READSTAT_ERROR_CONVERT_BAD_STRING || error == READSTAT_ERROR_UNSUPPORTED_CHARSET) {
      throw Error(name(),
                  ": its text is not in the encoding that it was read in; name the right one, as "
                  "in --encoding windows-1252");
    }
    if (error != READSTAT_OK) refuse_damaged(name(), readstat_error_message(error));
  }

  std::vector<std::string> read_variables() {
    // A transport file does not say how many rows it has.
    if (format_ == Format::sas_transport && input_.size() % 80 != 0) {
      refuse_damaged(name(), "its last record is not whole");
    }
    std::vector<std::string> names;
    const auto take_variable = [&](const readstat_variable_t& found, std::string_view label_set) {
      if (variables_.size() == max_columns) {
        throw Error(name(), ": a table may have at most ", max_columns, " columns");
      }
      variables_.push_back(
          {.name = names.emplace_back(compose(view_of(readstat_variable_get_name(&found)))),
           .label_set = std::string(label_set),
           .is_text = readstat_variable_get_type_class(&found) == READSTAT_TYPE_CLASS_STRING,
           .time = TimeScale::of(view_of(readstat_variable_get_format(&found)), format_)});
      return true;
    };
    const auto take_label = [&](std::string_view label_set, readstat_value_t code,
                                std::string_view text) {
      if (label_set.empty() || trim(text).empty() ||
          readstat_value_is_missing(code, nullptr) != 0) {
        return;
      }
      LabelSet& labels = label_sets_[std::string(label_set)];
      if (is_string(code)) {
        labels.of_text.emplace(trim(view_of(readstat_string_value(code))), compose(text));
      } else if (std::isfinite(number_of(code))) {
        labels.of_number.emplace(number_of(code), compose(text));
      }
    };
    run({.variable = take_variable, .label = take_label});
    if (names.empty()) throw Error(name(), " is empty");
    return names;
  }

  Frame read(std::span<const Request> requests, std::size_t most_rows, const Context& context) {
    // The first variable counts the rows, even if none is asked for.
    std::vector<bool> is_wanted(variables_.size());
    is_wanted[0] = true;
    for (const Request& request : requests) is_wanted[request.column] = true;
    std::vector<StoredValues> stored(variables_.size());
    Frame frame{.origin = {.source = name()}};
    const std::uintmax_t file_bytes = input_.size();
    std::uintmax_t unpacked = 0;

    const auto index_of = [&](const readstat_variable_t& variable) {
      const auto j = static_cast<std::size_t>(readstat_variable_get_index(&variable));
      if (j >= variables_.size()) refuse_damaged(name(), "a value belongs to no variable");
      return j;
    };
    const auto take_value = [&](readstat_variable_t& variable, readstat_value_t value) {
      const std::size_t j = index_of(variable);
      if (j == 0) {
        frame.origin.lines.push_back(++rows_read_);
        limit_unpacking(unpacked, file_bytes, name());
        context.check_cancelled();
      }
      const bool is_missing = readstat_value_is_missing(value, &variable) != 0 ||
                              is_string(value) != variables_[j].is_text;
      unpacked += sizeof(double);
      if (!variables_[j].is_text) {
        stored[j].numbers.push_back(is_missing ? missing_value : number_of(value));
        return;
      }
      const std::string_view text = is_missing ? "" : trim(view_of(readstat_string_value(value)));
      stored[j].codes.push_back(text.empty() ? missing_code : stored[j].texts.code_of(text));
      unpacked += text.size();
    };
    run({.variable = [&](const readstat_variable_t& variable, std::string_view) -> bool {
           return is_wanted[index_of(variable)];
         },
         .value = take_value,
         .first_row = rows_read_,
         .most_rows = most_rows});
    if (rows_read_ == 0) throw Error(name(), " has no rows");
    has_ended_ = frame.origin.lines.size() != most_rows;

    for (const auto& [j, prefer] : requests) {
      frame.columns.push_back(variables_[j].column_of(
          stored[j], label_sets_[variables_[j].label_set], prefer, options_));
      if (frame.columns.back().size() != frame.origin.lines.size()) {
        refuse_damaged(name(), "its last row is not whole");
      }
      if (std::ranges::count(requests, j, &Request::column) == 1) stored[j] = {};
    }
    return frame;
  }

  Input input_;
  std::string path_;
  Format format_;
  ReadOptions options_;
  std::vector<Variable> variables_;
  std::map<std::string, LabelSet> label_sets_;
  ColumnFinder finder_;
  std::size_t rows_read_ = 0;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<Source> open_labelled(Input input, Format format, const ReadOptions& options) {
  return std::make_unique<LabelledSource>(std::move(input), format, options);
}

}  // namespace ordkit::lab
