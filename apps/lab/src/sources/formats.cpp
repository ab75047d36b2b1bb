#include "sources/formats.hpp"

#include <algorithm>
#include <array>

#include "ordkit/error.hpp"

namespace ordkit::lab {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  Format format;
  std::size_t offset = 0;
};

constexpr std::array signatures{
    Signature{"\x1f\x8b", Format::gzip},
    Signature{"PK\x03\x04", Format::workbook},
    Signature{"<stata_dta>", Format::stata},
    Signature{"$FL2", Format::spss},
    Signature{"$FL3", Format::spss},
    Signature{"ASCII SPSS PORT FILE", Format::spss_portable, 40},
    Signature{"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60"sv, Format::sas},
    Signature{"HEADER RECORD*******LIB", Format::sas_transport}};

struct Foreign {
  std::string_view start;
  std::string_view name;
  std::string_view remedy;
};

constexpr std::string_view from_r = "in R, write the table with write.csv(table, \"table.csv\")";
constexpr std::string_view from_json =
    "in Python, give ordkit the frame from pandas.read_json, or write that with to_csv";
constexpr std::string_view from_pickle =
    "in Python, give ordkit the frame, or write it with to_csv";
constexpr std::string_view from_a_page = "open it in a spreadsheet, and save it as xlsx or CSV";

constexpr std::array foreign_formats{
    Foreign{"PAR1\x15", "a Parquet file",
            "in Python, give ordkit the frame from pandas.read_parquet, or write that with to_csv"},
    Foreign{"ARROW1\0"sv, "an Arrow or Feather file",
            "in Python, give ordkit the frame from pandas.read_feather, or write that with to_csv"},
    Foreign{"\xd0\xcf\x11\xe0", "an xls workbook, or an xlsx with a password",
            "save it as xlsx without a password, or as CSV"},
    Foreign{"BZh91AY&SY", "packed with bzip2", "unpack it with bunzip2"},
    Foreign{"\xfd\x37zXZ", "packed with xz", "unpack it with unxz"},
    Foreign{"\x28\xb5\x2f\xfd", "packed with zstd", "unpack it with unzstd"},
    Foreign{"7z\xbc\xaf", "a 7-Zip archive", "unpack it"},
    Foreign{"X\n\0\0\0"sv, "an RDS file", from_r},
    Foreign{"RDX2\nX\n", "an RData file", from_r},
    Foreign{"RDX3\nX\n", "an RData file", from_r},
    Foreign{"\x80\x04\x95", "a Python pickle", from_pickle},
    Foreign{"\x80\x05\x95", "a Python pickle", from_pickle},
    Foreign{"SQLite format 3\0"sv, "an SQLite database",
            "export the table with sqlite3 -header -csv"},
    Foreign{"\x89HDF", "an HDF5 file", "export the table as CSV"},
    Foreign{"ordkit\x1a", "a saved model", "give the table here"},
    Foreign{"<html", "a web page", from_a_page},
    Foreign{"<table", "a web page", from_a_page},
    Foreign{"<!DOCTYPE", "a web page", from_a_page},
    Foreign{"<?xml", "XML", from_a_page},
    Foreign{"{\"", "JSON", from_json},
    Foreign{"[{\"", "JSON", from_json}};

/// Before version 13 it starts with its version, its byte order and a 1.
bool is_old_stata(std::string_view head) {
  return head.size() > 3 && head[0] >= 104 && head[0] <= 115 && (head[1] == 1 || head[1] == 2) &&
         head[2] == 1;
}

}  // namespace

Format format_of(const Input& input, std::string_view encoding) {
  const std::string_view head = input.head();
  for (const auto& [bytes, format, offset] : signatures) {
    if (head.substr(std::min(offset, head.size())).starts_with(bytes)) return format;
  }
  if (is_old_stata(head)) return Format::stata;
  for (const auto& [start, name, remedy] : foreign_formats) {
    if (head.starts_with(start)) {
      throw Error(input.name(), " is ", name, ", which ordkit does not read as a table; ", remedy);
    }
  }
  if (encoding.empty() && (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))) {
    throw Error(input.name(), " is UTF-16 text; pass --encoding utf-16");
  }
  return Format::text;
}

}  // namespace ordkit::lab
